import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from multifact import InputError, ModelError
from multifact.limits import MAX_ANSWER_CHARACTERS
from tests.runs.support import ARTICLES, answer, many_answers, score


def test_results_keep_input_order_while_work_goes_topic_by_topic(verifier):
    answers = many_answers(10)
    run = score(answers, verifier)
    assert [(r.id, r.score, r.n_facts, r.n_supported) for r in run.results] == [
        (str(n), 0.5, 2, 1) for n in range(10)
    ]
    assert verifier.seen == [a["output"] for a in answers[::2] + answers[1::2]]


def test_only_new_answers_are_computed(verifier):
    first = score(many_answers(4), verifier)
    second = score(many_answers(6), verifier)
    assert second.results[:4] == first.results
    assert len(verifier.seen) == 6


def test_id_model_and_metadata_are_no_part_of_the_work(verifier):
    run = score([answer(), answer(id="b", model="other", size="7B", truncated=True)], verifier)
    assert len(verifier.seen) == 1
    first, second = run.results
    assert first.facts == second.facts
    assert (second.id, second.model, second.metadata) == ("b", "other", {"size": "7B"})
    assert (first.flags, second.flags) == ((), ("truncated",))


@pytest.mark.parametrize(
    "change",
    [{"output": "Born in London."}, {"language": "de"}, {"name": "Ada"}, {"facts": ["Born in London."]}],
)
def test_a_changed_answer_is_computed_again(verifier, change):
    score([answer()], verifier)
    score([answer(**change)], verifier)
    assert len(verifier.seen) == 2


def test_a_changed_article_or_stage_is_computed_again_but_another_article_is_not(verifier):
    score([answer()], verifier)
    score([answer()], verifier, source=ARTICLES[:1])
    assert len(verifier.seen) == 1
    score([answer()], verifier, source=[{**ARTICLES[0], "text": "Ada Lovelace wrote a program."}])
    assert len(verifier.seen) == 2
    score([answer()], replace(verifier, signature="another"))
    assert len(verifier.seen) == 3


def test_an_unexpected_error_fails_one_answer_which_is_tried_again(verifier):
    broken = replace(verifier, raise_on="Sailed 2 ", error=IndexError("out of range"))
    results = score(many_answers(6), broken).results
    assert [r.status for r in results] == ["scored"] * 2 + ["failed"] + ["scored"] * 3
    assert (results[2].score, results[2].reason) == (None, "unexpected IndexError: out of range")
    assert [r.score for r in score(many_answers(6), verifier).results] == [0.5] * 6
    assert len(verifier.seen) == 6


def test_a_fact_without_a_verdict_is_left_out_and_tried_again(verifier):
    given = [answer(facts=[f"London fact {n}" for n in range(9)] + ["Paris fact", "Odd fact"])]
    (result,) = score(given, replace(verifier, no_verdict_on="Odd")).results
    assert (result.status, result.n_facts, result.score) == ("scored", 10, 0.9)
    (result,) = score(given, verifier).results
    assert (result.n_facts, result.n_supported) == (11, 9)


def test_an_error_that_no_answer_can_pass_stops_the_run_with_its_work_kept(verifier):
    with pytest.raises(ModelError, match="bad key"):
        score(many_answers(100), replace(verifier, raise_on="Sailed 99 ", error=ModelError("bad key")))
    assert verifier.seen
    score(many_answers(100), verifier)
    assert len(verifier.seen) == 100


def test_a_missing_topic_is_warned_of_before_any_model_work(verifier, caplog):
    answers = [answer(), answer(topic="Ada Lovelase")]
    with pytest.raises(ModelError):
        score(answers, replace(verifier, raise_on="London", error=ModelError("stop")))
    assert "Ada Lovelase" in caplog.text and "Ada Lovelace" in caplog.text
    assert [(r.status, r.score) for r in score(answers, verifier).results] == [
        ("scored", 0.5),
        ("no_reference", None),
    ]


def test_an_answer_that_was_never_generated_is_no_refusal():
    (result,) = score([answer("", generation_error="timed out")]).results
    assert (result.status, result.reason) == ("failed", "not generated: timed out")


def test_language_is_detected_only_where_it_is_not_given():
    german = "Ada Lovelace war eine britische Mathematikerin und wurde in London geboren."
    answers = [
        answer(german, language=None),
        answer(german, language="fr"),
        answer("", facts=[german], language=None),
    ]
    assert [r.language for r in score(answers).results] == ["de", "fr", "de"]


def test_a_damaged_cache_entry_is_computed_again(verifier, cache_folder):
    first = score([answer()], verifier)
    with closing(sqlite3.connect(cache_folder / "cache.sqlite")) as db, db:
        db.execute("UPDATE entries SET value = substr(value, 1, 20) WHERE kind = 'outcome'")
    assert score([answer()], verifier).results == first.results


def test_an_answer_past_the_limit_is_refused_before_any_work(verifier):
    with pytest.raises(InputError, match=f"{MAX_ANSWER_CHARACTERS:,}"):
        score([answer(), answer("a" * (MAX_ANSWER_CHARACTERS + 1))], verifier)
    assert verifier.seen == []


@pytest.mark.parametrize(
    ("output", "status", "n_facts", "n_supported"),
    [
        ("She was born in London in 1815", "scored", 1, 1),
        ("She was born in London in 1815. " * 5000, "scored", 5000, 5000),
        ("她出生于伦敦。她去过南极洲。", "scored", 2, 0),
        (" \n", "abstained", 0, 0),
    ],
    ids=["no final stop", "a loop", "no ASCII stop", "empty"],
)
def test_ordinary_oddities(verifier, output, status, n_facts, n_supported):
    (result,) = score([answer(output, language=None)], verifier).results
    assert (result.status, result.n_facts, result.n_supported) == (status, n_facts, n_supported)


def test_the_same_topic_twice_gives_two_results_and_one_unit_for_the_interval():
    run = score([answer("She was born in London in 1815."), answer("She sailed around Antarctica.")])
    assert [r.score for r in run.results] == [1.0, 0.0]
    (group,) = run.summary["groups"]
    assert (group["score"], group["interval"]) == (0.5, None)
