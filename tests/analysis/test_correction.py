from collections import Counter

import numpy as np
import pytest

from benchmarks import coverage
from multifact.analysis.correction import corrected_score, judged_facts, sample_facts
from multifact.analysis.intervals import estimate_mean
from tests.results import judged, result

ANSWERS = [judged("a", [1, 1, 0, 0]), judged("b", [1, 0]), judged("c", [0] * 9 + [1]), result("d", None)]


def test_a_sample_takes_from_each_answer_in_turn():
    sample = sample_facts(ANSWERS, 8, seed=3)
    assert Counter(answer.topic for _, answer, _ in sample) == {"a": 3, "b": 2, "c": 3}
    assert len({key for key, _, _ in sample}) == 8
    assert sample == sample_facts(ANSWERS, 8, seed=3) != sample_facts(ANSWERS, 8, seed=4)


def test_labelling_everything_gives_the_human_score():
    human = {"a": [1, 1, 1, 0], "b": [0, 0], "c": [1] * 3 + [0] * 7}
    labels = {
        key: bool(label)
        for one in ANSWERS[:3]
        for key, label in zip(judged_facts(one), human[one.topic], strict=True)
    }
    found = corrected_score(ANSWERS, labels)
    assert found.corrected == pytest.approx((0.75 + 0 + 0.3) / 3)
    assert (found.n_labels, found.agreement) == (16, 10 / 16)


def test_a_few_agreeing_labels_are_no_certainty():
    answers = [judged(f"t{n}", [1, 0] * 5 + [n % 2]) for n in range(40)]
    labels = {key: fact.verdict == "supported" for key, _, fact in sample_facts(answers, 10)}
    found = corrected_score(answers, labels)
    assert found.corrected == found.score
    assert found.interval[0] < estimate_mean((a.topic, a.score) for a in answers).interval[0] - 0.1


def test_without_labels_there_is_no_correction():
    assert corrected_score(ANSWERS, {"another": True}) is None


def test_the_corrected_interval_covers_the_human_score():
    random = np.random.default_rng(0)
    assert 0.93 <= np.mean([coverage.corrected_covers(9, random) for _ in range(1000)]) <= 0.97
