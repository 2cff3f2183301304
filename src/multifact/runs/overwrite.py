"""Whether a job continues the run that is in its folder, or would destroy a different one."""

import logging
from pathlib import Path

from multifact.errors import InputError
from multifact.records import Answer, Reference, Result
from multifact.runs.folder import SUMMARY, read_results, read_summary
from multifact.runs.job import Job

_log = logging.getLogger(__name__)


def refuse_different_run(folder: Path, job: Job) -> None:
    """A job continues a run if it checks again, in the same way, every answer that the run checked."""
    if not (folder / SUMMARY).exists():
        return
    try:
        difference = _difference(folder, job)
    except InputError as error:
        difference = str(error)
    if difference:
        raise InputError(
            f"{folder} holds a different run: {difference}\nChoose another --out, or pass --overwrite."
        )


def _difference(folder: Path, job: Job) -> str | None:
    summary = read_summary(folder)
    same_stages = summary.signature.startswith(f"{job.stage_signature}|source:")
    references: dict[tuple[str, ...], tuple[Reference, ...]] = {
        _identity(entry.answer, entry.language): entry.references for entry in job.entries
    }
    for result in read_results(folder, summary):
        if result.status in ("failed", "no_reference"):
            continue
        identity = _identity(result, result.language)
        if not same_stages:
            return f"its signature is\n  {summary.signature}\nand this run's is\n  {job.signature}"
        if identity not in references:
            return f"its answer {result.id!r} is changed or missing in this input."
        if references[identity] != result.references:
            return f"its answer {result.id!r} was checked against other articles."
    if summary.signature != job.signature:
        _log.warning("replacing the run in %s, whose signature was %s", folder, summary.signature)
    return None


def _identity(record: Answer | Result, language: str) -> tuple[str, ...]:
    """Without the id, which by default is a line number and moves when answers are added."""
    return record.model, record.topic, language, record.output
