import threading
from contextlib import closing

import pytest

from multifact import InputError, ModelError
from multifact.cache import Cache
from multifact.models import chat_server
from multifact.models.chat import ChatRequest, NoReply
from multifact.options.chat import ServerOptions
from multifact.presets import build_chat_model
from tests.scripted_server import DROP, HANG, Response, ScriptedServer, completion, error, in_turn, prompt_of

HELLO = ChatRequest("Hello", temperature=0, max_tokens=9, choices=("True", "False"))
MANY = [ChatRequest(f"Question {n}") for n in range(40)]


@pytest.fixture(autouse=True)
def _quick_backoff(monkeypatch):
    monkeypatch.setattr(chat_server, "FIRST_BACKOFF_SECONDS", 0.001)


@pytest.fixture
def cache():
    with closing(Cache()) as cache:
        yield cache


def chat(server, cache=None, role="judge", **options):
    return build_chat_model(role, ServerOptions.parse(server.options | options), cache=cache)


def text_if_any(request, reply):
    return reply.text or None


@pytest.mark.parametrize(
    "fault",
    [error(429, "slow down"), error(500, "oops"), error(503, "queue full"), DROP, HANG, Response("<p>")],
)
def test_a_passing_fault_is_retried(fault):
    with ScriptedServer(in_turn(fault, "Hi")) as server:
        assert chat(server, llm_timeout=2).ask([HELLO])[0].text == "Hi"


def test_retries_are_bounded():
    with ScriptedServer(in_turn(error(500, "oops"))) as server:
        (reply,) = chat(server, llm_retries=2).ask([HELLO])
    assert reply.reason.endswith("answered 500: oops")
    assert len(server.requests) == 3


def test_a_dead_server_is_not_retried_for_every_request():
    with ScriptedServer(in_turn(DROP)) as server:
        replies = chat(server, llm_concurrency=1).ask(MANY)
    assert all(isinstance(reply, NoReply) for reply in replies)
    assert len(server.requests) == 8 * 5 + 32


def test_a_server_that_only_hangs_stops_the_run():
    with ScriptedServer(in_turn(HANG)) as server, pytest.raises(ModelError, match="--llm-timeout"):
        chat(server, llm_timeout=0.05, llm_retries=0).ask(MANY)


def test_retry_after_is_obeyed(monkeypatch):
    waits, wait = [], threading.Event.wait
    monkeypatch.setattr(
        threading.Event, "wait", lambda self, timeout=None: waits.append(timeout) or wait(self, timeout)
    )
    with ScriptedServer(in_turn(error(429, "slow down", Retry_After="0.25"), "Hi")) as server:
        assert chat(server).ask([HELLO])[0].text == "Hi"
    assert 0.25 in waits


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (error(429, "pay up", "insufficient_quota"), "quota is used up"),
        (error(401, "no"), "needs a key"),
        (error(404, "no such model"), "Check the model's name"),
        (error(429, "come back tomorrow", Retry_After="86400"), "1440 minutes"),
        (error(429, "later", Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), "minutes"),
    ],
)
def test_a_lasting_fault_stops_at_once_and_keeps_the_work(fault, message, cache):
    with ScriptedServer(in_turn("a", "b", fault)) as server:
        with pytest.raises(ModelError, match=message):
            chat(server, cache, llm_concurrency=1).ask(MANY)
        assert len(server.requests) == 3
        server.script = in_turn("c")
        assert [reply.text for reply in chat(server, cache).ask(MANY[:3])] == ["a", "b", "c"]


def test_the_key_is_sent_and_appears_nowhere_else(monkeypatch, cache, cache_folder):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hush1234\n")
    with ScriptedServer(in_turn("Hi", error(401, "Wrong: sk-hush1234, or sk-hu****1234"))) as server:
        model = chat(server, cache, llm_concurrency=1)
        with pytest.raises(ModelError, match="OPENAI_API_KEY") as raised:
            model.ask(MANY)
    assert server.keys[0] == "Bearer sk-hush1234"
    assert "sk-hu" not in f"{raised.value} {model!r} {model.signature}"
    assert not any(b"hush" in path.read_bytes() for path in cache_folder.iterdir())


def test_a_role_with_its_own_server_does_not_get_the_shared_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "shared")
    monkeypatch.setenv("OWN_KEY", "own")
    options = ServerOptions(llm_url="http://127.0.0.1:1/v1", llm_model="m")
    with ScriptedServer(in_turn("Hi")) as server:
        build_chat_model("judge", options, url=server.url).ask([HELLO])
        build_chat_model("judge", options, url=server.url, key_variable="OWN_KEY").ask([HELLO])
    assert server.keys == ["Bearer none", "Bearer own"]


def test_a_key_given_as_its_file_is_not_repeated():
    with ScriptedServer(in_turn("Hi")) as server, pytest.raises(InputError) as raised:
        chat(server, llm_key_file="sk-hush1234").ask([HELLO])
    assert "hush" not in str(raised.value)


def test_refused_parameters_are_learnt_once():
    def reasoning_model(request):
        refused = next((name for name in ("max_tokens", "temperature", "logprobs") if name in request), None)
        return error(400, f"Unsupported parameter: '{refused}'") if refused else "Hi"

    with ScriptedServer(reasoning_model) as server:
        model = chat(server)
        assert [model.ask([HELLO])[0].text for _ in range(2)] == ["Hi", "Hi"]
        assert len(server.requests) == 5
        assert server.requests[-1]["max_completion_tokens"] == 9
        with pytest.raises(ModelError, match="refuses this temperature"):
            chat(server, role="subject").ask([HELLO])


def test_a_reply_is_paid_for_once_and_counted(cache):
    with ScriptedServer(prompt_of) as server:
        first, second = chat(server, cache), chat(server, cache, llm_timeout=7)
        first.ask([HELLO, HELLO, ChatRequest("Hello", sample=1)])
        assert second.ask([HELLO])[0].text == "Hello"
    assert first.usage == {"judge.requests": 2, "judge.prompt_tokens": 20, "judge.completion_tokens": 4}
    assert second.usage == {"judge.cached": 1}


def test_a_cut_off_reply_is_asked_again_with_more_room(cache):
    with ScriptedServer(in_turn(completion("<think>Hm", "length"), "<think>Hm.</think>Hi")) as server:
        assert [chat(server, cache).ask_and_read([HELLO], text_if_any) for _ in range(2)] == [["Hi"], ["Hi"]]
    assert [request["max_tokens"] for request in server.requests] == [9, 4105]


def test_an_unusable_reply_is_not_kept(cache):
    with ScriptedServer(in_turn(completion(None), "", "Hi")) as server:
        assert chat(server, cache).ask_and_read([HELLO], text_if_any) == [
            NoReply("the judge's reply was empty")
        ]
        assert chat(server, cache).ask_and_read([HELLO], text_if_any) == ["Hi"]


def test_requests_overlap_up_to_the_limit_and_come_back_in_order():
    together, threads = threading.Barrier(4, timeout=30), set()

    def script(request):
        threads.add(threading.current_thread())
        together.wait()
        return prompt_of(request)

    with ScriptedServer(script) as server:
        replies = chat(server, llm_concurrency=4).ask(MANY)
    assert [reply.text for reply in replies] == [request.prompt for request in MANY]
    assert len(threads) == 4
