"""The product's own stages, run on labelled data. What the NLI models read is cached, so a refit is quick."""

import base64
import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from multifact.cache import Cache, content_key
from multifact.models.device import Compute
from multifact.models.hub import ENGLISH_NLI, MULTILINGUAL_NLI
from multifact.models.nli import NliModel
from multifact.stages.local import LocalStages
from multifact.stages.protocols import Claim, Document
from multifact.stages.verify.check import Check

PAIRS_AT_ONCE = 400
STAGES = LocalStages(Compute())


class CachedReader:
    def __init__(self, english: bool) -> None:
        self._name = ENGLISH_NLI if english else MULTILINGUAL_NLI
        self._rows: dict[tuple[str, str], np.ndarray] = {}

    @functools.cached_property
    def _model(self) -> NliModel:
        return NliModel(self._name, Compute())

    def __call__(self, pairs: list[tuple[str, str]]) -> tuple[np.ndarray, np.ndarray]:
        keys = {pair: content_key(str(self._name), pair) for pair in pairs if pair not in self._rows}
        if keys:
            self._load(keys)
        rows = np.array([self._rows[pair] for pair in pairs], np.float32)
        return rows[:, :3], rows[:, 3:]

    def _load(self, keys: dict[tuple[str, str], str]) -> None:
        cache = Cache()
        new = sorted((p for p in keys if cache.get("nli", keys[p]) is None), key=lambda p: len(p[0] + p[1]))
        for first in range(0, len(new), PAIRS_AT_ONCE):
            part = new[first : first + PAIRS_AT_ONCE]
            rows = np.hstack(self._model.read(part)).astype(np.float16)
            cache.put(
                "nli", {keys[p]: base64.b64encode(row).decode() for p, row in zip(part, rows, strict=True)}
            )
        for pair, key in keys.items():
            self._rows[pair] = np.frombuffer(base64.b64decode(cache.get("nli", key)), np.float16)
        cache.close()


READERS = {english: CachedReader(english) for english in (True, False)}


def checked(claims: Sequence[Claim]) -> list[Check]:
    """Each claim with its evidence in its one article."""
    covers = STAGES.matcher().covers([(claim, claim.document.articles[0]) for claim in claims])
    return [Check(c, c.document.articles[0], cover) for c, cover in zip(claims, covers, strict=True)]


def split(document: Document) -> list[Claim]:
    [screening] = STAGES.screener(flags_only=False).screen([document])
    [claims] = STAGES.splitter().split([replace(document, asides=screening.asides)])
    return [] if screening.refusal else claims
