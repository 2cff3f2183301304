"""From word coverage and the NLI model's reading to the probability that people would call a fact supported.

Three logistic regressions, with one set of weights for English and one for all other pairs of languages:
`glance` sees coverage alone, `reading` adds the NLI model, and `context` adds the rest of the answer.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_softmax

from multifact.stages.matching.cover import Cover
from multifact.stages.matching.index import Floats
from multifact.stages.verify.check import Check

ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
# The model is spared a fact below this logit, unless a sentence is near enough to it to contradict it.
_HOPELESS_LOGIT = -1.5
_USUAL_SUPPORT = 0.55
_IMAGINARY_FACTS = 3
_COMPANY_LIMITS = (-0.35, 0.15)
_IMAGINARY_DATES = 2
_LONG_ARTICLE_WORDS = (1_000, 2_500)


def glance_features(checks: Sequence[Check]) -> Floats:
    """Coverage, but for `on_subject`, whose weight the labelled articles are too short to teach.

    An excerpt keeps context words that a person would drop, so it is harder to cover than it is to uphold.
    """
    return np.array([(check.claim.excerpt, *check.cover.coverage[:-1]) for check in checks], np.float32)


def reading_features(checks: Sequence[Check], logits: Floats, states: Floats) -> Floats:
    log_probabilities = log_softmax(logits, axis=1)
    decisive = np.exp(log_probabilities[:, [ENTAILMENT, CONTRADICTION]])
    # A contradiction means most where the words match, since negation and swapped roles keep them all.
    coverages = [check.cover.coverage for check in checks]
    matches = np.array([(1, c.share, c.missing_number, c.missing_name) for c in coverages])
    crossed = (decisive[:, :, None] * matches[:, None, :]).reshape(len(checks), -1)
    gists = np.array([check.cover.gist for check in checks])
    return np.hstack([glance_features(checks), log_probabilities, crossed, states, gists], dtype=np.float32)


def support_of_others(probabilities: Floats) -> Floats:
    """For each of an answer's facts, how much better than usual its other facts fare."""
    above = probabilities - _USUAL_SUPPORT
    others: Floats = (above.sum() - above) / (len(above) - 1 + _IMAGINARY_FACTS)
    return others


def context_features(logits: Floats, others: Floats) -> Floats:
    """Words match by chance in an invented biography, and paraphrase hides the match in a sound one.

    The company counts only so far, so that it settles doubtful facts and leaves clear ones alone.
    """
    return np.column_stack([logits, others.clip(*_COMPANY_LIMITS)])


def chance_discounts(checks: Sequence[Check], probabilities: Floats) -> Floats:
    """The logits to take off an answer's vague facts where a long article upholds hardly any of its numbers.

    Any long biography seems to say "he faced criticism", whereas dates seldom match by chance, in any
    language. The labelled articles are too short to teach this.
    """
    coverages = [check.cover.coverage for check in checks]
    dated = probabilities[[coverage.has_number > 0 for coverage in coverages]]
    upheld = (dated.sum() + _IMAGINARY_DATES * _USUAL_SUPPORT) / (len(dated) + _IMAGINARY_DATES)
    length = np.interp(max(check.cover.words_searched for check in checks), _LONG_ARTICLE_WORDS, (0, 1))
    # A name or number that one sentence gives along with the rest of the fact is no accident.
    anchored = np.array(
        [max(c.has_name, c.has_number) * np.interp(c.share_in_first, (0.75, 0.9), (0, 1)) for c in coverages]
    )
    return np.asarray(length * np.interp(upheld, (0.25, 0.45), (2, 0)) * (1 - anchored), np.float32)


def ceiling(contradiction: float, cover: Cover) -> float:
    """Overrules the regressions where the labels have too few cases: negations, and text about others."""
    contradicted = np.interp(contradiction, (0.6, 1), (1, 0.35))
    return float(min(contradicted, np.interp(cover.coverage.on_subject, (0, 0.5), (0.35, 1))))


@dataclass(frozen=True)
class Calibration:
    weights: Mapping[str, Floats]
    """Each regression's coefficients, then its intercept."""

    def logits(self, regression: str, features: Floats) -> Floats:
        coefficients = self.weights[regression]
        logits: Floats = features @ coefficients[:-1] + coefficients[-1]
        return logits

    def glance(self, checks: Sequence[Check]) -> tuple[Floats, NDArray[np.bool_]]:
        """The logits from coverage, and which facts are worth reading. A glance never accepts a fact."""
        logits = self.logits("glance", glance_features(checks))
        same_matter = np.array([check.same_matter for check in checks])
        return logits, same_matter | (logits > _HOPELESS_LOGIT)
