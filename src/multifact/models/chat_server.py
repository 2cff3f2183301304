"""A model on an OpenAI-compatible server: concurrent requests, bounded retries, and no key in any message."""

import functools
import logging
import os
import random
import re
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from multifact.errors import InputError, ModelError
from multifact.models.chat import ChatRequest, NoReply, Reply
from multifact.models.chat_completion import read_completion
from multifact.text.replies import excerpt

if TYPE_CHECKING:
    import openai

_log = logging.getLogger(__name__)

FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 30
_LONGEST_RETRY_AFTER_SECONDS = 600
_CONNECT_SECONDS = 10
_TOP_LOGPROBS = 5
_FAILURES_OF_A_DEAD_SERVER = 8
_RESUME = "Finished work is kept, and the same command resumes."

_NO_QUOTA = re.compile(r"insufficient_quota|exceeded your current quota|billing_hard_limit", re.I)
_BAD_KEY = re.compile(r"invalid_api_key|api key not valid|incorrect api key", re.I)
_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|too long|too large|maximum model length", re.I)
# What a server says when it refuses a parameter that we can do without.
_REFUSALS = {
    "logprobs": re.compile(r"log[ _-]?prob", re.I),
    "max_tokens": re.compile(r"max_tokens"),
    "temperature": re.compile(r"temperature", re.I),
}


@dataclass(frozen=True)
class Server:
    url: str = field(repr=False)
    key_variable: str | None = None
    key_file: Path | None = None
    concurrency: int = 8
    timeout: float = 300
    retries: int = 4

    @property
    def address(self) -> str:
        """The URL without any password or query."""
        parts = urlsplit(self.url)
        return parts.netloc.rpartition("@")[2] + parts.path

    def read_key(self) -> str:
        try:
            key = self.key_file.expanduser().read_text("utf-8-sig") if self.key_file else None
        except (OSError, UnicodeError) as error:
            # The name is left out, since people pass the key itself by mistake.
            cause = getattr(error, "strerror", None) or "it is not text"
            raise InputError(f"the key file cannot be read ({cause}): give its path, not the key") from None
        key = (key or os.environ.get(self.key_variable or "", "")).strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError(f"the key for {self.address} holds spaces or characters that no key has")
        return key


@dataclass(frozen=True)
class _Transient:
    """A fault that another try may get past."""

    reason: str
    wait: float | None = None
    rate_limit: bool = False
    timed_out: bool = False


class ServerBackend:
    def __init__(self, server: Server, model: str, *, needs_temperature: bool = False) -> None:
        self._server, self._model, self._needs_temperature = server, model, needs_temperature
        self.signature = f"{model}@{server.address}"
        self._lock = threading.Lock()
        self._refused: frozenset[str] = frozenset()
        self._paused_until = 0.0
        self._failures_in_a_row = self._timeouts_in_a_row = 0

    @functools.cached_property
    def _key(self) -> str:
        return self._server.read_key()

    def complete(self, requests: Sequence[ChatRequest]) -> Iterator[tuple[int, Reply | NoReply]]:
        stopping = threading.Event()
        errors: list[ModelError] = []

        def work(position: int) -> tuple[int, Reply | NoReply | None]:
            try:
                return position, self._send_with_retries(client, requests[position], stopping)
            except ModelError as error:
                errors.append(error)
                stopping.set()
                return position, None

        # Unlike concurrent.futures, this pool does not hold up Ctrl-C until its requests return.
        with self._connect() as client, ThreadPool(min(self._server.concurrency, len(requests))) as pool:
            try:
                # After an error, the replies already under way are still taken: they are paid for.
                for position, reply in pool.imap_unordered(work, range(len(requests))):
                    if reply is not None:
                        yield position, reply
            finally:
                stopping.set()
        if errors:
            raise errors[0]

    def _connect(self) -> "openai.OpenAI":
        import openai

        parts = urlsplit(self._server.url)
        return openai.OpenAI(
            base_url=parts._replace(query="").geturl(),
            default_query=dict(parse_qsl(parts.query)),
            api_key=self._key or "none",
            timeout=openai.Timeout(self._server.timeout, connect=min(self._server.timeout, _CONNECT_SECONDS)),
            # The client's own retries would repeat a request that an empty quota refused.
            max_retries=0,
        )

    def _send_with_retries(
        self, client: "openai.OpenAI", request: ChatRequest, stopping: threading.Event
    ) -> Reply | NoReply | None:
        """None if the run is stopping."""
        wait, tries = 0.0, 0
        while not stopping.wait(max(wait, self._paused_until - time.monotonic())):
            outcome = self._send(client, request)
            if not isinstance(outcome, _Transient):
                self._failures_in_a_row = self._timeouts_in_a_row = 0
                return outcome
            tries += 1
            backoff = min(FIRST_BACKOFF_SECONDS * 2 ** min(tries - 1, 10), _LONGEST_BACKOFF_SECONDS)
            wait = backoff * random.uniform(1, 1.25) if outcome.wait is None else outcome.wait
            if outcome.rate_limit:
                self._paused_until = max(self._paused_until, time.monotonic() + wait)
            # Waiting out the retries of every request to a dead server would take days.
            dead = self._failures_in_a_row >= _FAILURES_OF_A_DEAD_SERVER and not outcome.rate_limit
            if dead or tries > self._server.retries:
                return self._give_up(outcome)
        return None

    def _give_up(self, fault: _Transient) -> NoReply:
        with self._lock:
            self._failures_in_a_row += 1
            self._timeouts_in_a_row += fault.timed_out
        if self._timeouts_in_a_row > max(_FAILURES_OF_A_DEAD_SERVER, self._server.concurrency):
            raise ModelError(f"{fault.reason}, again and again. Check it, or raise --llm-timeout. {_RESUME}")
        return NoReply(fault.reason)

    def _send(self, client: "openai.OpenAI", request: ChatRequest) -> Reply | NoReply | _Transient:
        import openai

        address, body = self._server.address, self._body(request)
        try:
            # The typed method costs several times the CPU, which limits how many requests can overlap.
            received = client.post("/chat/completions", body=body, cast_to=bytes)
        except openai.APITimeoutError:
            return _Transient(f"{address} did not answer in time", timed_out=True)
        except openai.APIConnectionError as error:
            return _Transient(f"the connection to {address} failed: {self._masked(str(error.__cause__))}")
        except openai.APIStatusError as error:
            if self._learn_refusal(error, body):
                return self._send(client, request)
            return self._fault(error)
        reply = read_completion(received, request.choices)
        return reply or _Transient(
            f"{address} sent no chat completion: {self._masked(received.decode(errors='replace'))!r}"
        )

    def _body(self, request: ChatRequest) -> dict[str, Any]:
        body: dict[str, Any] = {"model": self._model, "messages": request.messages}
        if request.max_tokens:
            cap = "max_completion_tokens" if "max_tokens" in self._refused else "max_tokens"
            body[cap] = request.max_tokens
        if request.temperature is not None and "temperature" not in self._refused:
            body["temperature"] = request.temperature
        if request.choices and "logprobs" not in self._refused:
            body |= {"logprobs": True, "top_logprobs": _TOP_LOGPROBS}
        return body

    def _learn_refusal(self, error: "openai.APIStatusError", body: dict[str, Any]) -> bool:
        """Whether the server refused a parameter that later requests will leave out."""
        said = _message(error)
        if error.status_code not in (400, 403, 422, 500, 501) or _TOO_LONG.search(said):
            return False
        name = next((name for name, words in _REFUSALS.items() if name in body and words.search(said)), None)
        if name == "temperature" and self._needs_temperature:
            raise ModelError(f"{self._model} refuses this temperature: {self._masked(said)}")
        if name is None:
            return False
        with self._lock:
            if name not in self._refused and name != "max_tokens":
                _log.warning("%s refuses the parameter %s, so requests go without it", self._model, name)
            self._refused |= {name}
        return True

    def _fault(self, error: "openai.APIStatusError") -> NoReply | _Transient:
        server, status, whole = self._server, error.status_code, error.response.text
        said = f"{server.address} answered {status}: {self._masked(_message(error))}"
        if status == 402 or _NO_QUOTA.search(whole):
            raise ModelError(f"the quota is used up. {said}\n{_RESUME}") from None
        if status in (401, 403) or _BAD_KEY.search(whole):
            problem = "the key was refused" if self._key else "the server needs a key"
            place = server.key_file or server.key_variable or "the variable named by --ROLE-key-variable"
            raise ModelError(f"{problem}. {said}\nPut a valid key in {place}. {_RESUME}") from None
        if status in (404, 405):
            advice = f"Check the model's name ({self._model}) and the address, which usually ends in /v1."
            raise ModelError(f"{said}\n{advice}") from None
        if status not in (408, 409, 429) and status < 500:
            return NoReply(said, too_long=status == 413 or bool(_TOO_LONG.search(whole)))
        wait = _retry_after(error.response.headers.get("retry-after"))
        if wait and wait > _LONGEST_RETRY_AFTER_SECONDS:
            raise ModelError(f"{said}\nIt asks for a wait of {wait / 60:.0f} minutes. {_RESUME}") from None
        return _Transient(said, wait, rate_limit=status == 429)

    def _masked(self, text: str) -> str:
        """Servers repeat a key that they refuse, whole or with its middle starred."""
        parts = urlsplit(self._server.url)
        for secret in filter(None, (self._key, parts.password, parts.query)):
            text = text.replace(secret, "[key]")
        return re.sub(r"[\w-]*\*{4,}[\w-]*", "[key]", excerpt(text))


def _message(error: "openai.APIStatusError") -> str:
    body = error.body
    if isinstance(body, dict) and body.get("message"):
        return f"{body['message']} ({body['param']})" if body.get("param") else str(body["message"])
    return error.response.text


def _retry_after(header: str | None) -> float | None:
    """Seconds, from a number of them or a date."""
    if not header:
        return None
    if re.fullmatch(r"\d+(?:\.\d+)?", header):
        return float(header)
    try:
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    except ValueError:
        return None
