"""What could make a summary's numbers mislead, in plain sentences."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from multifact.analysis.measures import THIN_REFERENCE_WORDS
from multifact.analysis.wording import counted, language_name, listed

Group = Mapping[str, Any]

STANDING_CAVEAT = (
    "The tool's accuracy was measured on biographies. For topics other than people it is unmeasured."
)

_THIN_SHARE = 0.2


def warnings_about(groups: Sequence[Group]) -> list[str]:
    found = [*_left_out(groups), *_unvalidated(groups), _thin_references(groups), _truncated(groups)]
    return [warning for warning in found if warning]


def _left_out(groups: Sequence[Group]) -> Iterable[str]:
    total = counted(sum(group["n_answers"] for group in groups), "answer")
    if failed := sum(group["counts"]["failed"] for group in groups):
        yield f"The tool failed on {failed:,} of {total}, left out of the scores. Each result has its reason."
    if missing := sum(group["counts"]["no_reference"] for group in groups):
        yield f"No article was found for {missing:,} of {total}, left out of the scores."
    if errors := sum(group["n_fact_errors"] for group in groups):
        yield f"No verdict was reached on {counted(errors, 'fact')}, left out of the scores."


def _unvalidated(groups: Sequence[Group]) -> Iterable[str]:
    def languages(validation: str) -> str:
        tags = (g["language"] for g in groups if g["validation"] == validation and g["counts"]["scored"])
        return listed(f"{language_name(tag)} ({tag})" for tag in tags)

    if unmeasured := languages("unmeasured"):
        yield (
            f"The tool's own bias is unmeasured for {unmeasured} with these stages and articles, so a gap to "
            "another language may be the tool's. The validate command measures it."
        )
    if missing := languages("misses_targets"):
        yield f"The tool misses its accuracy targets in {missing}, so those scores are less certain."


def _thin_references(groups: Sequence[Group]) -> str | None:
    if not any(group["n_thin_references"] > _THIN_SHARE * group["counts"]["scored"] for group in groups):
        return None
    thin = sum(group["n_thin_references"] for group in groups)
    scored = counted(sum(group["counts"]["scored"] for group in groups), "scored answer")
    return (
        f"Thin references: for {thin:,} of {scored} the articles are short (under {THIN_REFERENCE_WORDS:,} "
        "English words). True facts that they omit count as unsupported, which is likely to depress the "
        "score. More editions (--reference-languages) can help."
    )


def _truncated(groups: Sequence[Group]) -> str | None:
    cut = sum(group["flags"].get("truncated", 0) for group in groups)
    return f"A length cap cut off {counted(cut, 'answer')}, which lowers the fact counts." if cut else None
