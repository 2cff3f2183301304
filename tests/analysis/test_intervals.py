import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from benchmarks import coverage
from multifact.analysis.intervals import estimate_mean, estimate_score

VALUES = [0.2, 0.5, 0.55, 0.7, 0.9, 0.4]


def test_the_interval_of_a_mean_is_students():
    estimate = estimate_mean(enumerate(VALUES))
    assert estimate.interval == pytest.approx(tuple(stats.ttest_1samp(VALUES, 0).confidence_interval()))
    assert estimate.sd == pytest.approx(np.std(VALUES, ddof=1))


@pytest.mark.parametrize("estimate", [estimate_mean, estimate_score])
def test_repeating_answers_does_not_narrow_the_interval(estimate):
    once, repeated = estimate(enumerate(VALUES)), estimate(list(enumerate(VALUES)) * 7)
    assert repeated.interval == pytest.approx(once.interval)
    assert (repeated.n, repeated.n_topics) == (42, 6)


def test_the_mean_is_over_answers():
    assert estimate_score([("a", 1), ("a", 1), ("a", 1), ("b", 0)]).mean == 0.75


def test_there_is_no_interval_below_two_topics():
    assert estimate_score([]).mean is None
    assert estimate_score([("a", 0.25), ("a", 0.75)]).interval is None


def test_perfect_scores_leave_room_for_doubt():
    exact = stats.binomtest(9, 9).proportion_ci()
    assert estimate_score(enumerate([1.0] * 9)).interval == pytest.approx(tuple(exact))


def test_two_equal_scores_are_no_certainty():
    low, high = estimate_score(enumerate([0.9, 0.9])).interval
    assert low < 0.2 and high > 0.98


def test_many_topics_bring_the_interval_close_to_students():
    values = np.random.default_rng(0).beta(6, 4, 200).tolist()
    assert estimate_score(enumerate(values)).interval == pytest.approx(
        estimate_mean(enumerate(values)).interval, abs=1e-3
    )


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 50_000).map(lambda n: n / 50_000)), min_size=2))
def test_an_interval_holds_its_mean_and_stays_a_score(values):
    estimate = estimate_score(values)
    if estimate.n_topics > 1:
        assert 0 <= estimate.interval[0] <= estimate.mean <= estimate.interval[1] <= 1


@pytest.mark.parametrize("n", [9, 30])
@pytest.mark.parametrize("shape", [(20, 12), (8, 2), (0.5, 2)])
def test_intervals_cover_93_to_97_percent(shape, n):
    random = np.random.default_rng(1)
    population = random.beta(*shape, 2000)
    assert 0.93 <= np.mean([coverage.covers(population, n, random) for _ in range(4000)]) <= 0.97


def test_intervals_cover_with_several_answers_a_topic():
    random = np.random.default_rng(1)
    assert 0.93 <= np.mean([coverage.covers_with_repeats(9, random) for _ in range(3000)]) <= 0.97
