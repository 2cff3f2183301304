"""Choices of reference against human labels or, without them, the English article (the paper's §4)."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from multifact.analysis.agreement import Figure
from multifact.analysis.references import ChoiceError, LengthFit, compare_choices, fit_length
from multifact.validation.rows import Checked, Row

ENGLISH = "en"
_WORDS_PER_STEP = 1000


@dataclass(frozen=True)
class ReferenceComparison:
    against: str
    choices: Mapping[str, ChoiceError]

    def sections(self) -> dict[str, list[Row]]:
        """Its part of validation.json."""
        fits = {name: choice.fit for name, choice in self.choices.items()}
        points = [(name, point) for name, choice in self.choices.items() for point in choice.points]
        if len(self.choices) > 1:
            fits["together"] = fit_length([point for _, point in points])
        return {
            "references": [_choice_row(name, self.against, choice) for name, choice in self.choices.items()],
            "error_by_length": [_fit_row(name, fit) for name, fit in fits.items() if fit],
            "length_points": [{"references": name, **point._asdict()} for name, point in points],
        }

    def save_charts(self, folder: Path) -> None:
        if self.choices:
            from multifact.report.reference_charts import error_charts

            for chart in error_charts(self.choices, f"the score by {self.against}"):
                chart.save(folder)


def compare_references(runs: Mapping[str, Sequence[Checked]]) -> ReferenceComparison:
    """Every run holds the same answers, all labelled or none."""
    results = {choice: [one.result for one in checked] for choice, checked in runs.items()}
    items = [one.item for one in next(iter(runs.values()), [])]
    if all(item.facts for item in items):
        human = [item.score for item in items]
        return ReferenceComparison("human labels", compare_choices(results, human, results.get(ENGLISH)))
    english = results.pop(ENGLISH)
    choices = compare_choices(results, [result.score for result in english], english)
    return ReferenceComparison("the English article", choices)


def _choice_row(choice: str, against: str, compared: ChoiceError) -> Row:
    own, shared = compared.error, compared.shared_error
    lengths = {"mean_words": compared.mean_length, "mean_english_words": compared.mean_english_length}
    return {
        "references": choice,
        "against": against,
        "n_answers": own.n,
        "n_topics": own.n_topics,
        "mean_error": asdict(Figure(own.mean, own.interval)),
        "n_shared_topics": shared.n_topics,
        "shared_error": asdict(Figure(shared.mean, shared.interval)),
        **{name: None if length is None else round(length) for name, length in lengths.items()},
    }


def _fit_row(choice: str, fit: LengthFit) -> Row:
    low, high = (bound * _WORDS_PER_STEP for bound in fit.slope_interval)
    return {
        "references": choice,
        "n_topics": fit.n_topics,
        "slope_per_1000_words": asdict(Figure(fit.slope * _WORDS_PER_STEP, (low, high))),
        "intercept": asdict(Figure(fit.intercept)),
        "correlation": asdict(Figure(fit.correlation)),
    }
