"""Weighing a batch of facts against each of their articles."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from multifact.records import Article, Evidence, Verdict
from multifact.stages.matching.index import Floats
from multifact.stages.matching.matcher import Matcher
from multifact.stages.protocols import Claim, Judgement
from multifact.stages.verify.calibration import (
    CONTRADICTION,
    Calibration,
    ceiling,
    chance_discounts,
    context_features,
    reading_features,
    support_of_others,
)
from multifact.stages.verify.check import Check
from multifact.stages.verify.pairs import nli_pair

_FACTS_AT_ONCE = 2_000

Reader = Callable[[list[tuple[str, str]]], tuple[Floats, Floats]]


@dataclass(frozen=True)
class Judge:
    """An NLI model with the weights that were fitted to it."""

    read: Reader
    calibration: Calibration


def checks_of(claims: Sequence[Claim], matcher: Matcher) -> list[list[Check]]:
    """For each claim, a check against every article that its evidence comes from."""
    wanted = [(n, article) for n, claim in enumerate(claims) for article in _articles_of(claim)]
    covers = matcher.covers([(claims[n], article) for n, article in wanted])
    checks: list[list[Check]] = [[] for _ in claims]
    for (n, article), cover in zip(wanted, covers, strict=True):
        claim = claims[n]
        texts = tuple(
            e.text for e in claim.evidence if (e.title, e.language) == (article.title, article.lang)
        )
        if not cover or cover.sentences != texts:
            # Another retriever chose the evidence, so the best sentences within its choice are read.
            [cover] = matcher.covers([(claim, article.model_copy(update={"text": "\n".join(texts)}))])
        if cover:
            checks[n].append(Check(claim, article, cover))
    return checks


def _articles_of(claim: Claim) -> list[Article]:
    known = {(article.title, article.lang): article for article in claim.document.articles}
    cited = {(evidence.title, evidence.language): evidence.revision for evidence in claim.evidence}
    return [
        known.get((title, language)) or Article(title=title, text="", lang=language, revision=revision)
        for (title, language), revision in cited.items()
    ]


def weigh_alone(checks: Sequence[Check], judge: Judge) -> None:
    """Sets each check's logit from its own evidence."""
    for first in range(0, len(checks), _FACTS_AT_ONCE):
        part = checks[first : first + _FACTS_AT_ONCE]
        logits, worth_reading = judge.calibration.glance(part)
        contradiction = np.zeros_like(logits)
        if read := [check for check, worth in zip(part, worth_reading, strict=True) if worth]:
            nli_logits, states = judge.read([nli_pair(c.claim, c.article, c.cover) for c in read])
            features = reading_features(read, nli_logits, states)
            logits[worth_reading] = judge.calibration.logits("reading", features)
            contradiction[worth_reading] = softmax(nli_logits, axis=1)[:, CONTRADICTION]
        for check, logit, against in zip(part, logits.tolist(), contradiction.tolist(), strict=True):
            check.logit, check.contradiction = logit, against


def _companies(checks: Sequence[Check]) -> list[list[int]]:
    """The rows of each answer's checks against one article."""
    companies = defaultdict(list)
    for row, check in enumerate(checks):
        companies[id(check.claim.document), check.article].append(row)
    return list(companies.values())


def in_context(checks: Sequence[Check]) -> Floats:
    """The features of checks that have been weighed alone, each among its company."""
    logits = np.array([check.logit for check in checks], np.float32)
    others = np.zeros_like(logits)
    for rows in _companies(checks):
        others[rows] = support_of_others(expit(logits[rows]))
    return context_features(logits, others)


def weigh(checks: Sequence[Check], judge: Judge) -> None:
    """Sets each check's probability."""
    weigh_alone(checks, judge)
    logits = judge.calibration.logits("context", in_context(checks))
    for rows in _companies(checks):
        logits[rows] -= chance_discounts([checks[row] for row in rows], expit(logits[rows]))
    probabilities = expit(logits)
    for check, probability in zip(checks, probabilities.tolist(), strict=True):
        check.probability = round(min(probability, ceiling(check.contradiction, check.cover)), 4)


def judgement(checks: Sequence[Check]) -> Judgement:
    """One edition's support is enough. With several, each one's evidence carries its own verdict."""
    if not checks:
        return Judgement("unverified", 0.0)
    checks = sorted(checks, key=lambda check: -check.probability)
    verdicts = {check.verdict for check in checks}
    order: tuple[Verdict, ...] = ("supported", "contradicted", "unverified")
    evidence = tuple(
        Evidence(
            title=check.article.title,
            language=check.article.lang,
            revision=check.article.revision,
            text=sentence,
            verdict=check.verdict if len(checks) > 1 else None,
        )
        for check in checks
        for sentence in check.cover.sentences
    )
    return Judgement(
        next(verdict for verdict in order if verdict in verdicts), checks[0].probability, evidence
    )
