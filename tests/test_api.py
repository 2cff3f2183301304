import pytest

import multifact
from multifact import Answer, InputError
from tests.runs.support import ARTICLES, answer, score


def test_paths_and_records_alone_or_in_lists_give_the_same_facts(write_jsonl):
    answers, articles = write_jsonl("answers.jsonl", [answer()]), write_jsonl("articles.jsonl", ARTICLES)
    expected = score([answer()]).results[0].facts
    assert [fact.verdict for fact in expected] == ["supported", "unverified"]
    for given, source in [
        (str(answers), str(articles)),
        ([answers], [articles]),
        (answer(), ARTICLES[0]),
        (iter([Answer(id="1", **answer())]), iter(ARTICLES)),
    ]:
        assert score(given, source=source).results[0].facts == expected


def test_results_and_summary_read_by_key_or_by_attribute():
    run = score([answer()])
    assert run.path is None
    assert run.results[0]["facts"][0]["verdict"] == run.results[0].facts[0].verdict == "supported"
    assert run.summary["groups"][0]["score"] == run.summary.groups[0].score == 0.5
    assert run.summary.signature.startswith(f"multifact:{multifact.__version__}|")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"estimater": "nli"}, "did you mean 'estimator'"),
        ({"splitter": "words"}, "--splitter: .*'sentences'"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        score([answer()], **options)


def test_loading_what_is_no_run(tmp_path):
    with pytest.raises(InputError, match="is not a run"):
        multifact.load(tmp_path)
