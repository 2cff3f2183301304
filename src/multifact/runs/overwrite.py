"""Whether a job continues the run that is in its folder, or would destroy a different one."""

import logging
from pathlib import Path

from pydantic import BaseModel

from multifact.errors import InputError
from multifact.records import Answer, Reference, Status
from multifact.runs.folder import SUMMARY, read_results_as, read_summary
from multifact.runs.job import Entry, Job

_log = logging.getLogger(__name__)


class _FactText(BaseModel):
    text: str


class _Earlier(BaseModel):
    """What was checked, without the verdicts and evidence that make up most of a result."""

    id: str
    model: str
    topic: str
    language: str
    output: str
    status: Status
    references: tuple[Reference, ...]
    facts: list[_FactText]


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
    entries: dict[tuple[str, ...], list[Entry]] = {}
    for entry in job.entries:
        entries.setdefault(_identity(entry.answer, entry.language), []).append(entry)
    for result in read_results_as(_Earlier, folder, summary):
        if result.status in ("failed", "no_reference"):
            continue
        if not same_stages:
            return f"its signature is\n  {summary.signature}\nand this run's is\n  {job.signature}"
        same = entries.get(_identity(result, result.language), [])
        if not any(_same_facts(entry.answer, result) for entry in same):
            return f"its answer {result.id!r} is changed or missing in this input."
        if same[0].references != result.references:
            return f"its answer {result.id!r} was checked against other articles."
    if summary.signature != job.signature:
        _log.warning("replacing the run in %s, whose signature was %s", folder, summary.signature)
    return None


def _same_facts(answer: Answer, result: _Earlier) -> bool:
    return answer.facts is None or answer.facts == tuple(fact.text for fact in result.facts)


def _identity(record: Answer | _Earlier, language: str) -> tuple[str, ...]:
    """Without the id, which by default is a line number and moves when answers are added."""
    return record.model, record.topic, language, record.output
