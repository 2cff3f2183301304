"""Plain word overlap: the baseline that any verifier has to beat."""

from collections.abc import Sequence

from multifact.stages.protocols import Claim, Failure, Judgement
from multifact.text.words import content_stems

THRESHOLD = 0.75


class OverlapVerifier:
    """Supported when the articles hold most of the fact's content words, the subject's name aside."""

    signature = f"overlap>={THRESHOLD}"

    def verify(self, claims: Sequence[Claim]) -> list[Judgement | Failure]:
        articles = {article for claim in claims for article in claim.document.articles}
        vocabulary = {article: set(content_stems(article.text, article.lang)) for article in articles}
        judgements: list[Judgement | Failure] = []
        for claim in claims:
            document = claim.document
            stems = set(content_stems(claim.text, document.language))
            stems = stems - set(content_stems(document.name, document.language)) or stems
            found = sum(any(stem in vocabulary[article] for article in document.articles) for stem in stems)
            supported = found > 0 and found >= THRESHOLD * len(stems)
            judgements.append(Judgement("supported" if supported else "unverified", evidence=claim.evidence))
        return judgements
