"""Agreement with human labels: pure functions, each figure with an interval over topics."""

from multifact.analysis.agreement.bootstrap import Figure
from multifact.analysis.agreement.facts import JudgedFact, fact_agreement
from multifact.analysis.agreement.scores import ScorePair, score_agreement

__all__ = ["Figure", "JudgedFact", "ScorePair", "fact_agreement", "score_agreement"]
