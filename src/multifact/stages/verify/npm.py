"""The NPM estimator, alone and as a second opinion on a judge."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from multifact.cache import content_key
from multifact.errors import InputError
from multifact.models.device import Compute
from multifact.stages.protocols import Claim, Failure, Judgement, Verifier

if TYPE_CHECKING:
    from multifact.models.npm import Npm

PASSAGES = 3


class NpmVerifier:
    def __init__(self, name: str, compute: Compute, threshold: float, stopwords: Path | None = None) -> None:
        self._name, self._threshold = name, threshold
        # The threshold was chosen in float32, and the softmax is sharp enough to feel anything less.
        self._compute = replace(compute, precision="float32") if compute.precision == "auto" else compute
        self._stop_ids = _read_token_ids(stopwords) if stopwords else None

    @property
    def signature(self) -> str:
        stopwords = "" if self._stop_ids is None else f",stopwords={content_key(self._stop_ids)[:8]}"
        return f"npm({self._name},{self._compute.resolved_precision}{stopwords})>{self._threshold}"

    @functools.cached_property
    def _model(self) -> "Npm":
        from multifact.models.npm import Npm

        return Npm(self._name, self._compute, self._stop_ids)

    def verify(self, claims: Sequence[Claim]) -> list[Judgement | Failure]:
        judgements: list[Judgement | Failure] = []
        for claim in claims:
            evidence = claim.evidence[:PASSAGES]
            probability = self._model.probability(claim.text, [passage.text for passage in evidence])
            passes = probability > self._threshold
            judgements.append(Judgement("supported" if passes else "unverified", probability, evidence))
        return judgements


@dataclass(frozen=True)
class JudgeAndNpm:
    """Supported when both say so. NPM runs only on the facts that the judge supports."""

    judge: Verifier
    npm: Verifier

    @property
    def signature(self) -> str:
        return f"{self.judge.signature}+{self.npm.signature}"

    def verify(self, claims: Sequence[Claim]) -> list[Judgement | Failure]:
        judgements = self.judge.verify(claims)
        passed = [
            i for i, j in enumerate(judgements) if isinstance(j, Judgement) and j.verdict == "supported"
        ]
        for i, second in zip(passed, self.npm.verify([claims[i] for i in passed]), strict=True):
            if isinstance(second, Failure) or second.verdict != "supported":
                judgements[i] = second
        return judgements


def _read_token_ids(path: Path) -> list[int]:
    try:
        return sorted({int(word) for word in path.expanduser().read_text("utf-8-sig").split()})
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: --npm-stopwords takes a file of token ids, one a line: {error}") from error
