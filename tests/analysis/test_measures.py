import math

import pytest

from multifact.analysis.measures import distinct_precision, f1_at, length_penalised_score
from multifact.errors import InputError
from multifact.records import Fact
from tests.results import judged, result


@pytest.mark.parametrize(("n_facts", "expected"), [(2, 0.5 * math.exp(-4)), (10, 0.5), (40, 0.5)])
def test_length_penalty(n_facts, expected):
    assert length_penalised_score(result(score=0.5, n_facts=n_facts)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("score", "k", "expected"),
    [(0.8, 32, 2 * 0.8 * 0.25 / 1.05), (0.8, 4, 2 * 0.8 / 1.8), (0.0, 4, 0), (None, 4, None)],
)
def test_f1_at_k(score, k, expected):
    assert f1_at(k)(result(score=score, n_facts=10)) == pytest.approx(expected)


def test_k_is_positive():
    with pytest.raises(InputError, match="1 or more"):
        f1_at(0)


def test_repeating_a_fact_gains_nothing():
    true = [Fact(text=text, verdict="supported") for text in ("Ada wrote.", "ada  wrote", "Ada wrote。")]
    others = [Fact(text="Ada sang.", verdict="contradicted"), Fact(text="Ada ran.", verdict="error")]
    padded = judged("Ada", true + others)
    assert (padded.score, distinct_precision(padded)) == (0.75, 0.5)
