"""Every role through a real server. Its tiny model proves the protocol, and says nothing of accuracy."""

import pytest

import multifact
from multifact.models.chat import ChatRequest
from multifact.options import Options
from multifact.presets import build_chat_model
from multifact.study.generation import generate
from tests.llama_server import llama_server

ARTICLES = [{"title": "Marie Curie", "lang": "en", "text": "Marie Curie was a physicist, born in Warsaw."}]


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("llama") / "server.log") as url:
        yield {"llm_url": url, "llm_model": "smollm2"}


def test_translate_split_and_judge(options):
    answer = {"topic": "Marie Curie", "language": "de", "output": "Marie Curie war eine Physikerin."}
    run = multifact.score(
        [answer], ARTICLES, preset="paper", screener="none", estimator="retrieval+llm", **options
    )
    (result,) = run.results
    assert (result.status, result.reason) == ("scored", None)
    assert "physicist" in result.text
    assert result.n_facts == len(result.facts)
    assert all(
        run.summary["usage"][f"{role}.prompt_tokens"] > 50 for role in ("translator", "splitter", "judge")
    )


def test_generate(options, tmp_path):
    (answer,) = generate(["Marie Curie"], tmp_path, source=ARTICLES, temperature=0, max_tokens=24, **options)
    assert (answer.model, answer.truncated, "Curie" in answer.output) == ("smollm2", True, True)


def test_probabilities_come_through(options):
    request = ChatRequest(
        "Reply with the one word True.", temperature=0, max_tokens=4, choices=("True", "False")
    )
    (reply,) = build_chat_model("judge", Options(**options)).ask([request])
    assert 1 > reply.probabilities["True"] > reply.probabilities["False"]


def test_the_servers_limits_are_recognised(options):
    requests = [ChatRequest("Tell a long story.", temperature=0, max_tokens=4), ChatRequest("word " * 3000)]
    cut_off, refused = build_chat_model("subject", Options(**options)).ask(requests)
    assert (cut_off.cut_off, cut_off.completion_tokens, refused.too_long) == (True, 4, True)
