"""Choices of reference against human labels or, without them, the English article (the paper's §4)."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from multifact.analysis.agreement import Figure
from multifact.analysis.references import ChoiceError, LengthFit, compare_choices, fit_length
from multifact.validation.rows import Checked, Row

ENGLISH = "en"
_WORDS_PER_STEP = 1000


def compare_references(runs: Mapping[str, Sequence[Checked]]) -> dict[str, list[Row]]:
    """The sections of validation.json. Every run holds the same answers, all labelled or none."""
    results = {choice: [one.result for one in checked] for choice, checked in runs.items()}
    items = [one.item for one in next(iter(runs.values()), [])]
    if all(item.facts for item in items):
        against, truth = "human labels", list[float | None](item.score for item in items)
        english = results.get(ENGLISH)
    else:
        english = results.pop(ENGLISH)
        against, truth = "the English article", [result.score for result in english]
    choices = compare_choices(results, truth, english)
    fits = {choice: compared.fit for choice, compared in choices.items()}
    if len(choices) > 1:
        fits["together"] = fit_length([point for compared in choices.values() for point in compared.points])
    return {
        "references": [_choice_row(choice, against, compared) for choice, compared in choices.items()],
        "error_by_length": [_fit_row(choice, fit) for choice, fit in fits.items() if fit],
        "length_points": [
            {"references": choice, **point._asdict()}
            for choice, compared in choices.items()
            for point in compared.points
        ],
    }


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
