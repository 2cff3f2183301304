"""The several runs of one validation, which share a source and differ in an option or two."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from multifact.api import score
from multifact.cache import Cache
from multifact.errors import InputError
from multifact.models.chat import UnsetBackend
from multifact.options import Options
from multifact.options.validation import ValidationOptions
from multifact.presets import build_pipeline
from multifact.records import Answer
from multifact.runs.folder import Run
from multifact.stages.translate.chat import ChatTranslator

_log = logging.getLogger(__name__)


class Scorer:
    def __init__(self, source: Any, options: ValidationOptions) -> None:
        self._source = list(source) if isinstance(source, Iterator) else source
        given = options.model_fields_set & Options.model_fields.keys() - {"columns", "names"}
        self._options = {name: getattr(options, name) for name in given}
        self._has_seq2seq = "seq2seq" in (options.translator, *options.compare_translators)
        self.signatures: dict[str, str] = {}
        self.n_failed = 0

    def _changed(self, changes: dict[str, Any]) -> dict[str, Any]:
        options = self._options | changes
        # Beside a seq2seq translator, --translator-model is its name, and the chat one uses --llm-model.
        if self._has_seq2seq and options.get("translator") != "seq2seq":
            options.pop("translator_model", None)
        return options

    def options(self, **changes: Any) -> Options:
        return Options.parse(self._changed(changes))

    def check(self, **changes: Any) -> None:
        """Raise now what a run with these options would raise after hours of the others."""
        with closing(Cache()) as cache:
            translator = build_pipeline(self.options(**changes), cache).translator
        # A pipeline can do without a translator if the answers bring translations, but a comparison cannot.
        backend = translator.chat.backend if isinstance(translator, ChatTranslator) else None
        if "translator" in changes and isinstance(backend, UnsetBackend):
            raise InputError(backend.message)

    def run(self, purpose: str, answers: Sequence[Answer], out: Path | None = None, **changes: Any) -> Run:
        _log.info("%s: %d answers", purpose.capitalize(), len(answers))
        run = score(answers, self._source, out, **self._changed(changes))
        self.signatures[purpose] = run.summary.signature
        self.n_failed += sum(result.status == "failed" for result in run.results)
        return run
