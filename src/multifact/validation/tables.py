"""validation.json as tables for people, laid out as the paper's are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from multifact.report.table import Cell, Table, count, number, word
from multifact.validation.rows import TRIVIAL_BASELINES, Row

_GROUP = {"model": "model", "lang": "language"}
_SIGNED = ("mean_error", "shared_error", "gap", "slope_per_1000_words", "intercept")


@dataclass(frozen=True)
class Layout:
    name: str
    title: str
    note: str
    section: str
    """The list in validation.json that its rows come from."""
    columns: Mapping[str, str]
    """Each heading's field."""
    select: Callable[[list[Row]], list[Row]] = list


def _own_method(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["method"] == rows[0]["method"]]


def _baselines_where_they_differ(rows: list[Row]) -> list[Row]:
    """The trivial baselines depend on the labels alone, which a model's translated answers share."""
    kept: dict[object, Row] = {}
    for place, row in enumerate(rows):
        figures = repr({name: cell for name, cell in row.items() if name != "language"})
        kept.setdefault(figures if row["method"] in TRIVIAL_BASELINES else place, row)
    return list(kept.values())


LAYOUTS = (
    Layout(
        "given-facts",
        "Given the human facts",
        "S is supported, and NS not supported or irrelevant. Calibration is the expected calibration error.",
        "given_facts",
        {
            **_GROUP,
            "method": "method",
            "facts": "n_facts",
            "balanced accuracy": "balanced_accuracy",
            "F1 of NS": "f1_not_supported",
            "recall of S": "recall_supported",
            "recall of NS": "recall_not_supported",
            "calibration": "calibration_error",
        },
        _baselines_where_they_differ,
    ),
    Layout(
        "false-acceptance",
        "False acceptance",
        "The share of the facts labelled NS that were judged supported.",
        "false_acceptance",
        {
            "by": "by",
            "band": "band",
            "method": "method",
            "NS facts": "n_facts",
            "accepted": "false_acceptance",
        },
    ),
    Layout(
        "scores",
        "Human score and ours (the paper's Table 1)",
        "Means over answers, with their standard deviations. The error is the human score minus ours.",
        "end_to_end",
        {
            **_GROUP,
            "answers": "n_answers",
            "human score": "human_score",
            "human SD": "human_score_sd",
            "our score": "score",
            "our SD": "score_sd",
            "error": "mean_error",
        },
        _own_method,
    ),
    Layout(
        "end-to-end",
        "End to end (the paper's Table 2)",
        "The error is the human score minus the method's. The fact ratio is its facts over the humans'.",
        "end_to_end",
        {
            **_GROUP,
            "method": "method",
            "answers": "n_answers",
            "correlation": "correlation",
            "mean error": "mean_error",
            "SD of error": "error_sd",
            "absolute error": "mean_absolute_error",
            "fact ratio": "fact_ratio",
        },
        _baselines_where_they_differ,
    ),
    Layout(
        "language-gaps",
        "Each text against the same content in English",
        "The gap is the text's score minus the English one, and the fact ratio its facts over the English "
        "ones. Refusals, answers about someone else and others with no score are left out.",
        "language_gaps",
        {
            "against": "against",
            **_GROUP,
            "answers": "n_answers",
            "left out": "n_left_out",
            "score": "score",
            "in English": "english_score",
            "gap": "gap",
            "fact ratio": "fact_ratio",
        },
    ),
    Layout(
        "references",
        "Error by reference (the paper's Figures 3a and 4, and Table 7)",
        "The error is the human score, or that against the English article, minus that against these "
        "references. Each choice has its own topics, so rank them by the shared ones. Words are the mean "
        "length, estimated as in English.",
        "references",
        {
            "against": "against",
            "references": "references",
            "topics": "n_topics",
            "error": "mean_error",
            "shared topics": "n_shared_topics",
            "error on those": "shared_error",
            "words": "mean_words",
            "English article": "mean_english_words",
        },
    ),
    Layout(
        "error-by-length",
        "Error against the references' length (the paper's Figure 3b)",
        "The least-squares line through a point for each topic.",
        "error_by_length",
        {
            "references": "references",
            "topics": "n_topics",
            "slope per 1,000 words": "slope_per_1000_words",
            "intercept": "intercept",
            "correlation": "correlation",
        },
    ),
    Layout(
        "errors-by-language",
        "Mean error by method and language (the paper's Tables 4 and 5)",
        "The human score minus the method's, with all models together.",
        "end_to_end",
        {},
    ),
)


def agreement_tables(agreement: Mapping[str, Any]) -> list[Table]:
    """Those that have something to show."""
    tables = []
    for layout in LAYOUTS:
        rows = layout.select(_without_lone_pool(agreement[layout.section]))
        if any(row["n_topics"] for row in rows):
            headings, cells = _listed(rows, layout.columns) if layout.columns else _errors_by_language(rows)
            if cells:
                tables.append(Table(layout.name, layout.title, layout.note, headings, cells))
    return tables


def _without_lone_pool(rows: Sequence[Row]) -> list[Row]:
    """Pooled rows that would only repeat the one group there is."""
    groups = {(row.get("model"), row.get("language")) for row in rows}
    return [row for row in rows if len(groups) != 2 or row.get("model") is not None]


def _cell(row: Row, field: str) -> Cell:
    value = row[field]
    if isinstance(value, Mapping):
        return number(value["value"], value["interval"], signed=field in _SIGNED)
    if value is None:
        return word("all") if field in _GROUP.values() else number(None)
    return count(value) if isinstance(value, int) else word(value)


def _listed(rows: list[Row], columns: Mapping[str, str]) -> tuple[list[str], list[list[Cell]]]:
    return list(columns), [[_cell(row, field) for field in columns.values()] for row in rows]


def _errors_by_language(rows: list[Row]) -> tuple[list[str], list[list[Cell]]]:
    # A language's rows for all models come after those for each, and so replace them.
    errors = {
        (row["language"], row["method"]): _cell(row, "mean_error")
        for row in rows
        if row["method"] not in TRIVIAL_BASELINES
    }
    languages = list(dict.fromkeys(language for language, _ in errors))
    methods = list(dict.fromkeys(method for _, method in errors))
    if len(methods) < 2 or len(set(languages) - {None}) < 2:
        return [], []
    return ["lang", *methods], [
        [word(language or "all"), *(errors.get((language, method), number(None)) for method in methods)]
        for language in languages
    ]
