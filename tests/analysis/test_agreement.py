import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from multifact.analysis.agreement import Figure, JudgedFact, ScorePair, fact_agreement, score_agreement


def values(figures):
    return {name: figure.value for name, figure in figures.items()}


def test_fact_figures_match_scikit_learn():
    random = np.random.default_rng(0)
    probability = random.random(500)
    human, accepted = random.random(500) < probability**2, probability > 0.5
    topics = [str(topic) for topic in random.integers(30, size=500)]
    found = values(fact_agreement(map(JudgedFact, topics, human, accepted, probability)))
    bins = [(probability * 10).astype(int) == index for index in range(10)]
    assert found == pytest.approx(
        {
            "balanced_accuracy": metrics.balanced_accuracy_score(human, accepted),
            "f1_not_supported": metrics.f1_score(~human, ~accepted),
            "recall_supported": metrics.recall_score(human, accepted),
            "recall_not_supported": metrics.recall_score(~human, ~accepted),
            "false_acceptance": accepted[~human].mean(),
            "calibration_error": sum(b.mean() * abs(probability[b].mean() - human[b].mean()) for b in bins),
        }
    )


def test_score_figures_match_scipy():
    human, ours = np.array([0.2, 0.5, 0.9, 0.4]), np.array([0.3, 0.5, 0.7, 0.1])
    found = values(score_agreement(map(ScorePair, "aabc", human, ours, [10] * 4, [5, 5, 10, 10])))
    assert found == pytest.approx(
        {
            "standard": 0.5,
            "standard_sd": stats.tstd(human),
            "score": 0.4,
            "score_sd": stats.tstd(ours),
            "correlation": stats.pearsonr(human, ours).statistic,
            "mean_error": 0.1,
            "error_sd": stats.tstd(human - ours),
            "mean_absolute_error": 0.15,
            "fact_ratio": 0.75,
        }
    )


def test_what_cannot_be_measured_is_none():
    assert set(fact_agreement([]).values()) == set(score_agreement([]).values()) == {Figure()}
    one_class = fact_agreement([JudgedFact("a", True, 1), JudgedFact("b", True, 1)])
    assert one_class["balanced_accuracy"] == one_class["calibration_error"] == Figure()
    assert fact_agreement([JudgedFact("a", True, 0)])["f1_not_supported"] == Figure()
    assert one_class["recall_supported"] == Figure(1.0, None)
    assert score_agreement(map(ScorePair, "abc", [0.1, 0.5, 0.9], [0.3] * 3))["correlation"] == Figure()
    assert score_agreement(map(ScorePair, "aa", [1, 0], [0, 0]))["mean_error"] == Figure(0.5, None)


def test_topics_are_the_unit_and_the_seed_fixes_the_interval():
    pairs = [ScorePair(str(topic), topic**2 / 400, 0.5) for topic in range(20)]
    interval = score_agreement(pairs)["mean_error"].interval
    assert score_agreement(pairs[::-1] * 10)["mean_error"].interval == pytest.approx(interval)
    assert score_agreement(pairs, seed=1)["mean_error"].interval != pytest.approx(interval)


@pytest.mark.parametrize("n_topics", [9, 30])
def test_intervals_cover_the_true_error(n_topics):
    random, covered = np.random.default_rng(1), 0
    for _ in range(300):
        errors = 0.05 + random.normal(0, 0.1, (n_topics, 1)) + random.normal(0, 0.05, (n_topics, 3))
        pairs = [ScorePair(str(topic), 0.5 + e, 0.5) for topic, own in enumerate(errors) for e in own]
        low, high = score_agreement(pairs)["mean_error"].interval
        covered += low <= 0.05 <= high
    assert 0.92 <= covered / 300 <= 0.98
