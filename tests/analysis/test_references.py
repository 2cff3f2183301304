import pytest

from multifact.analysis.references import LengthPoint, compare_choices, fit_length
from multifact.records import Reference, Result


def result(topic, score=None, length=None):
    references = [Reference(title=topic, language="en", length=length)] if length else []
    status = "scored" if length else "no_reference"
    about = {"id": topic, "topic": topic, "model": "m", "language": "en", "output": "", "text": ""}
    return Result(**about, status=status, score=score, references=references)


def test_choices_are_ranked_on_the_topics_that_they_share():
    english = [result("a", 0.9, 1000), result("b", 0.5, 3000), result("c", 0.7, 8000)]
    korean = [result("a", 0.5, 100), result("b", 0.3, 300), result("c")]
    choices = {"en": english, "ko": korean, "bn": [result(topic) for topic in "abc"]}
    compared = compare_choices(choices, [0.9, 0.5, 1.0], english)
    assert (compared["en"].error.mean, compared["en"].shared_error.mean) == pytest.approx((0.1, 0))
    assert compared["ko"].shared_error.mean == pytest.approx(0.3)
    assert (compared["ko"].mean_length, compared["ko"].mean_english_length) == (200, 2000)
    assert compared["bn"].error.mean is None and compared["ko"].fit is None


def test_the_line_of_error_on_length():
    points = [
        LengthPoint("a", 0, 0.4),
        LengthPoint("b", 100, 0.2),
        LengthPoint("c", 200, 0.3),
        LengthPoint("d", 300, 0.1),
    ]
    fit = fit_length(points)
    assert (fit.slope, fit.intercept, fit.correlation) == pytest.approx((-0.0008, 0.37, -0.8))
    # The same topics again are no new evidence.
    assert fit_length(points * 2).slope_interval == pytest.approx(fit.slope_interval)
