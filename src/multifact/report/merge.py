"""Several runs as one set of results."""

from collections.abc import Sequence
from pathlib import Path

from multifact.analysis.references import ChoiceError, compare_choices
from multifact.analysis.wording import counted, listed
from multifact.records import Result
from multifact.runs.folder import Run


def merge(runs: Sequence[Run]) -> tuple[list[Result], list[str]]:
    """The results, and warnings about putting them together."""
    warnings = []
    if differing := _differing_parts([run.summary["signature"] for run in runs]):
        warnings.append(
            f"The runs' signatures differ in {listed(differing)}, so a difference between their scores may "
            "come from how they were scored."
        )
    clashing = _clashing_models(runs)
    if clashing:
        warnings.append(
            f"Answers by {listed(sorted(clashing))} were scored in several ways, and are shown run by run."
        )
    results: list[Result] = []
    seen: set[tuple[str, ...]] = set()
    for run, name in zip(runs, _names(runs), strict=True):
        own = [
            r.model_copy(update={"model": f"{r.model} ({name})"}) if r.model in clashing else r
            for r in run.results
        ]
        results += [result for result in own if _identity(result) not in seen]
        seen.update(map(_identity, own))
    if repeated := sum(len(run.results) for run in runs) - len(results):
        warnings.append(f"Left out, as already in an earlier run: {counted(repeated, 'answer')}.")
    return results, warnings


def reference_errors(runs: Sequence[Run]) -> dict[str, ChoiceError]:
    """Where runs differ only in their articles, how far each falls from the first that used English ones."""
    editions = [sorted({one.language for result in run.results for one in result.references}) for run in runs]
    if ["en"] not in editions:
        return {}
    english = runs[editions.index(["en"])]
    choices = {}
    for run, name, own in zip(runs, _names(runs), editions, strict=True):
        differing = _differing_parts([run.summary["signature"], english.summary["signature"]])
        same = {_answer(result): result for result in run.results}
        if own != ["en"] and set(differing) == {"source"}:
            choices[f"{name}: {', '.join(own)}"] = [
                same.get(_answer(result)) or result.model_copy(update={"score": None})
                for result in english.results
            ]
    compared = compare_choices(choices, [result.score for result in english.results], english.results)
    return {name: choice for name, choice in compared.items() if choice.points}


def _answer(result: Result) -> tuple[str, ...]:
    return result.id, result.model, result.language, result.topic, result.output


def _identity(result: Result) -> tuple[str, ...]:
    # A failure in one run does not stand in for a score from another.
    return *_answer(result), result.status


def _differing_parts(signatures: Sequence[str]) -> list[str]:
    parts = [signature.split("|") for signature in signatures]
    odd = [
        part.partition(":")[0] for own in parts for part in own if not all(part in other for other in parts)
    ]
    return ["version" if name == "multifact" else name for name in odd]


def _clashing_models(runs: Sequence[Run]) -> set[str]:
    """Those with the same topic and language under two signatures, which no mean should mix."""
    signatures: dict[tuple[str, str, str], str] = {}
    return {
        result.model
        for run in runs
        for result in run.results
        if signatures.setdefault((result.model, result.language, result.topic), run.summary["signature"])
        != run.summary["signature"]
    }


def _names(runs: Sequence[Run]) -> list[str]:
    """Their folders' names, if those tell them apart."""
    names = [Path(run.path).resolve().name if run.path else "" for run in runs]
    return (
        names if all(names) and len(set(names)) == len(runs) else [f"run {n + 1}" for n in range(len(runs))]
    )
