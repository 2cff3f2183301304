"""From answers to results: find the articles, do what the cache lacks, and read it all back in order."""

import itertools
import logging
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from multifact.cache import Cache, content_key
from multifact.errors import StorageError
from multifact.options import Options
from multifact.pipeline import Outcome, Pipeline, Task
from multifact.records import Answer, Reference, Result, Status
from multifact.runs.local import Batch, run_locally
from multifact.sources.protocol import References
from multifact.terminal import progress
from multifact.text.languages import detect_language
from multifact.version import __version__

_log = logging.getLogger(__name__)

# Kinds of cache entry. An outcome that another try might improve is kept only to write this run.
_FINAL, _PROVISIONAL = "outcome", "provisional-outcome"
_MAX_WARNINGS = 20


class _AnyOutcome(BaseModel):
    """Reads an outcome without building its facts and evidence, which is most of the cost."""

    status: Status


@dataclass(slots=True)
class Entry:
    """An answer's place in the run. It holds no article and no facts, which keeps a large run small."""

    answer: Answer
    language: str
    references: tuple[Reference, ...] = ()
    key: str = ""
    set_apart: Outcome | None = None
    """The outcome of an answer that never reaches the stages."""


class Job:
    """Making one resolves every topic and finds what is left to do, without loading a model."""

    def __init__(
        self, answers: Sequence[Answer], references: References, pipeline: Pipeline, cache: Cache
    ) -> None:
        self._references, self._pipeline, self._cache = references, pipeline, cache
        self.entries = [Entry(answer, answer.language or _detect(answer)) for answer in answers]
        self.stage_signature = f"multifact:{__version__}|{pipeline.signature}"
        self._pending: dict[str, Entry] = {}
        self._resolve()

    @property
    def signature(self) -> str:
        return f"{self.stage_signature}|source:{self._references.signature}"

    @property
    def usage(self) -> dict[str, int]:
        return dict(sorted(self._pipeline.usage.items()))

    def _resolve(self) -> None:
        topics: dict[str, dict[str, list[Entry]]] = {}
        for entry in self.entries:
            topics.setdefault(entry.answer.topic, {}).setdefault(entry.language, []).append(entry)
        self._references.prepare([(topic, language) for topic in topics for language in topics[topic]])
        for topic, languages in topics.items():
            for language, entries in languages.items():
                self._resolve_topic(topic, language, entries)
        _warn(Counter(f"{e.set_apart.status}: {e.set_apart.reason}" for e in self.entries if e.set_apart))

    def _resolve_topic(self, topic: str, language: str, entries: list[Entry]) -> None:
        found = self._references.look_up(topic, language)
        articles = content_key([article.model_dump() for article in found.articles])
        for entry in entries:
            answer = entry.answer
            entry.references = found.references
            if error := answer.metadata.get("generation_error"):
                # Its empty output would otherwise count as the model's refusal.
                entry.set_apart = Outcome(status="failed", reason=f"not generated: {error}", text="")
            elif found.status != "found":
                entry.set_apart = Outcome(status=found.status, reason=found.reason, text=answer.output)
            else:
                content = answer.model_dump(include={"topic", "output", "name", "translation", "facts"})
                entry.key = content_key(self.stage_signature, content, language, articles)
                if not self._is_finished(entry.key):
                    self._pending.setdefault(entry.key, entry)

    def _is_finished(self, key: str) -> bool:
        """A damaged entry is work to do again."""
        try:
            _AnyOutcome.model_validate_json(self._cache.get(_FINAL, key) or "")
        except ValidationError:
            return False
        return True

    def _outcome(self, key: str) -> Outcome:
        for kind in (_FINAL, _PROVISIONAL):
            with suppress(ValidationError):
                return Outcome.model_validate_json(self._cache.get(kind, key) or "")
        self._cache.put(_FINAL, {key: ""})
        raise StorageError("an entry of the cache is lost or damaged; run the same command again")

    def pending(self) -> Iterator[tuple[str, Task]]:
        """The work that the cache lacks, topic by topic, so that a batch shares its articles."""
        pairs = itertools.groupby(self._pending.values(), lambda entry: (entry.answer.topic, entry.language))
        for (topic, language), entries in pairs:
            articles = self._references.look_up(topic, language).articles
            for entry in entries:
                yield entry.key, Task(entry.answer, language, articles)

    def _batches(self) -> Iterator[Batch]:
        tasks = self.pending()
        while batch := dict(itertools.islice(tasks, self._pipeline.batch_answers)):
            yield batch

    def execute(self, options: Options) -> None:
        """Do the pending work, and save each batch as it finishes."""
        if cached := sum(bool(entry.key) and entry.key not in self._pending for entry in self.entries):
            _log.info("%d of %d answers are in the cache", cached, len(self.entries))
        if not self._pending:
            return
        failures: Counter[str] = Counter()
        try:
            with progress("Scoring", len(self._pending)) as advance, closing(self._run(options)) as finished:
                for outcomes in finished:
                    self._save(outcomes)
                    failures.update(f"failed: {o.reason}" for o in outcomes.values() if o.status == "failed")
                    advance(len(outcomes))
        except KeyboardInterrupt:
            _log.warning("interrupted; finished answers are saved, and the same command resumes")
            raise
        _warn(failures)

    def _run(self, options: Options) -> Generator[dict[str, Outcome], None, None]:
        if options.executor == "ray":
            from multifact.runs.cluster import run_on_ray

            return run_on_ray(self._batches(), self._pipeline, options)
        return run_locally(self._batches(), self._pipeline)

    def _save(self, outcomes: dict[str, Outcome]) -> None:
        by_kind: dict[str, dict[str, str]] = {}
        for key, outcome in outcomes.items():
            final = outcome.status != "failed" and all(fact.verdict != "error" for fact in outcome.facts)
            by_kind.setdefault(_FINAL if final else _PROVISIONAL, {})[key] = outcome.model_dump_json()
        for kind, entries in by_kind.items():
            self._cache.put(kind, entries)

    def results(self) -> Iterator[Result]:
        """One per answer, in input order. Call it after `execute`."""
        for entry in self.entries:
            yield _result(entry, entry.set_apart or self._outcome(entry.key))


def _detect(answer: Answer) -> str:
    return detect_language(answer.output if answer.output.strip() else " ".join(answer.facts or ()))


def _result(entry: Entry, outcome: Outcome) -> Result:
    answer = entry.answer
    n_facts = sum(fact.verdict != "error" for fact in outcome.facts)
    n_supported = sum(fact.verdict == "supported" for fact in outcome.facts)
    return Result(
        id=answer.id,
        topic=answer.topic,
        model=answer.model,
        language=entry.language,
        status=outcome.status,
        reason=outcome.reason,
        flags=(*outcome.flags, "truncated") if answer.truncated else outcome.flags,
        output=answer.output,
        metadata=answer.metadata,
        text=outcome.text,
        references=entry.references,
        score=n_supported / n_facts if outcome.status == "scored" else None,
        n_facts=n_facts,
        n_supported=n_supported,
        facts=outcome.facts,
    )


def _warn(reasons: Counter[str]) -> None:
    for reason, count in reasons.most_common(_MAX_WARNINGS):
        _log.warning("%s%s", reason, f" ({count} answers)" if count > 1 else "")
    if len(reasons) > _MAX_WARNINGS:
        _log.warning("and %d more like these; each result has its reason", len(reasons) - _MAX_WARNINGS)
