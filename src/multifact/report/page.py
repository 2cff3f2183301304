"""A report: its sections, and the page and files that hold them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import jinja2

from multifact.analysis.grouping import topic_means
from multifact.analysis.wording import counted
from multifact.report import comparison_tables, score_tables
from multifact.report.comparison_charts import comparison_charts
from multifact.report.contents import Contents
from multifact.report.drawing import Chart
from multifact.report.explorer import Explorer
from multifact.report.findings import caveats, findings
from multifact.report.formats import MARKS, explorer_link, file_stem, legend
from multifact.report.reference_charts import reference_charts
from multifact.report.score_charts import field_charts, score_charts
from multifact.report.table import Table
from multifact.version import __version__

# The tables that the page shows at once. The others wait for a click, unless they are short.
_UNFOLDED = ("scores", "corrected-scores", "compare-model", "compare-language", "by-continent")


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    charts: list[Chart]
    tables: list[Table]


def sections(contents: Contents) -> list[Section]:
    """Those that have anything to show."""
    return [section for section in _sections(contents) if section.charts or section.tables]


def _sections(contents: Contents) -> Iterator[Section]:
    def section(name: str, title: str, drawn: Iterable[Chart], *tables: Table) -> Section:
        return Section(
            name, title, list(drawn), [_explained(table, contents) for table in tables if table.rows]
        )

    yield section(
        "scores",
        "Scores",
        score_charts(contents),
        score_tables.scores(contents),
        score_tables.corrected(contents),
        score_tables.facts(contents),
        score_tables.answers(contents),
    )
    yield section(
        "comparisons",
        "Comparisons",
        comparison_charts(contents),
        comparison_tables.comparisons(contents.model_comparisons, "model"),
        comparison_tables.comparisons(contents.language_comparisons, "language"),
        comparison_tables.gaps(contents),
        *([comparison_tables.biases(contents)] if contents.languages != ["en"] else []),
    )
    for field in contents.fields:
        yield section(
            f"by-{file_stem(field)}",
            f"By {field}",
            field_charts(contents, field),
            *score_tables.by_field(contents, field),
            *([score_tables.top_continents(contents)] if field == "continent" else []),
            comparison_tables.comparisons(contents.field_comparisons.get(field, ()), field),
        )
    yield section(
        "references",
        "References",
        reference_charts(contents),
        score_tables.references(contents),
        comparison_tables.reference_errors(contents),
    )


def _explained(table: Table, contents: Contents) -> Table:
    """With the meaning of the marks, if a language in it carries one."""
    marks = tuple(MARKS.values())
    if not any(cell.text.endswith(marks) and cell.text != cell.value for row in table.rows for cell in row):
        return table
    return replace(table, note=f"{table.note} {_legend(contents)}")


def _legend(contents: Contents) -> str:
    return " ".join(f"{line}." for line in legend(group["validation"] for group in contents.groups.values()))


def write_page(path: Path, contents: Contents, shown: list[Section], explorer: Explorer) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("multifact.report", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("page.html").generate(
        title=contents.options.title,
        version=__version__,
        overview=_overview(contents),
        findings=findings(contents),
        caveats=caveats(contents),
        sections=shown,
        legend=_legend(contents),
        unfolded=_UNFOLDED,
        signatures=contents.signatures,
        seed=contents.options.seed,
        blocks=explorer.blocks(contents),
        explorer_link=explorer_link,
    )
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        file.writelines(page)


def _overview(contents: Contents) -> list[list[str]]:
    """Numbers, each with what it counts."""
    counts = {
        "model": len(contents.models),
        "language": len(contents.languages),
        "answer": len(contents.results),
        "scored answer": len(contents.scored),
        "scored topic": len(topic_means(contents.scored)),
        "checked fact": sum(result.n_facts for result in contents.scored),
    }
    return [counted(n, noun).split(" ", 1) for noun, n in counts.items()]
