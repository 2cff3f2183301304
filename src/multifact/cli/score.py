import json
import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from multifact.cli.flags import SourceFlag, with_options
from multifact.errors import InputError
from multifact.options import Options

_log = logging.getLogger(__name__)


@with_options(Options)
def score(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="INPUT", help="Answers, each with a topic and an output: JSON or a table."),
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="RUN", help="The run's folder. Required, but for --dry-run.")
    ] = None,
    source: SourceFlag = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate chat requests and tokens, and score nothing.")
    ] = False,
    **options: Any,
) -> None:
    """Split answers into facts and check each against the topic's article."""
    from multifact.api import estimate, score_to_folder
    from multifact.report.terminal import print_summary

    if dry_run:
        print(json.dumps(estimate(inputs, source, Options.parse(options)), indent=2))
        return
    if out is None:
        raise InputError("--out is required: name a folder for the run")
    summary, statuses = score_to_folder(inputs, source, out, Options.parse(options))
    print_summary(summary)
    _log.info("The run is in %s", out)
    if statuses["failed"] or not statuses["scored"]:
        raise typer.Exit(1)
