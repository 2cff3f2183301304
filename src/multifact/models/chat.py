"""A chat model, wherever it runs: requests in, replies out, and no usable reply paid for twice."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Protocol, TypeVar

from pydantic import TypeAdapter, ValidationError

from multifact.cache import Cache, content_key
from multifact.errors import InputError
from multifact.text.replies import excerpt

T = TypeVar("T")

_CACHE_KIND = "chat-reply"
_ROOM_TO_REASON = 4096


@dataclass(frozen=True)
class ChatRequest:
    prompt: str
    system: str | None = None
    temperature: float | None = None
    """None leaves it to the server, as `max_tokens` does."""
    max_tokens: int | None = None
    sample: int = 0
    """Sets apart, in the cache, requests that are otherwise the same."""
    choices: tuple[str, ...] = ()
    """Words whose probability of opening the reply is wanted."""
    examples: tuple[tuple[str, str], ...] = ()
    """Prompts with their replies, given as earlier turns."""

    @property
    def messages(self) -> list[dict[str, str]]:
        turns = [("system", self.system)] if self.system else []
        for prompt, reply in self.examples:
            turns += [("user", prompt), ("assistant", reply)]
        return [{"role": role, "content": content} for role, content in (*turns, ("user", self.prompt))]

    @property
    def plain_text(self) -> str:
        return "\n\n".join(message["content"] for message in self.messages)


@dataclass(frozen=True)
class Reply:
    text: str
    """Without the model's reasoning."""
    finish_reason: str = "stop"
    probabilities: dict[str, float] = field(default_factory=dict)
    """Of the request's `choices`, where the model gives them."""
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def cut_off(self) -> bool:
        return self.finish_reason in ("length", "content_filter")


@dataclass(frozen=True)
class NoReply:
    reason: str
    too_long: bool = False
    """The prompt does not fit the model's window, so a shorter one may do."""
    cut_off: bool = False
    """The model kept running out of room for its reply."""


class Backend(Protocol):
    @property
    def signature(self) -> str: ...

    def complete(self, requests: Sequence[ChatRequest]) -> Iterator[tuple[int, Reply | NoReply]]:
        """Each request's position and reply, as they finish. Raises ModelError when none can succeed."""


@dataclass(frozen=True)
class UnsetBackend:
    """Stands in for a model that was not named, since answers may bring their own translations and facts."""

    message: str
    signature: str = "unset"

    def complete(self, requests: Sequence[ChatRequest]) -> Iterator[tuple[int, Reply | NoReply]]:
        raise InputError(self.message)


_REPLY = TypeAdapter(Reply)


@dataclass(frozen=True)
class ChatModel:
    backend: Backend
    role: str
    cache: Cache | None = None
    usage: Counter[str] = field(default_factory=Counter)
    """Counts under "ROLE.requests", "ROLE.prompt_tokens", "ROLE.completion_tokens" and "ROLE.cached"."""

    @property
    def signature(self) -> str:
        return self.backend.signature

    def ask(self, requests: Sequence[ChatRequest]) -> list[Reply | NoReply]:
        """One reply to each request, taken as it comes: it may be empty or cut off."""
        return self._resolve(requests, lambda request, reply: reply, tries=1)

    def ask_and_read(
        self, requests: Sequence[ChatRequest], read: Callable[[ChatRequest, Reply], T | None]
    ) -> list[T | NoReply]:
        """What `read` makes of each reply. One that is cut off, or that it returns None for, is asked again.

        Such replies are not cached, so a later run can do better.
        """
        return self._resolve(
            requests, lambda request, reply: None if reply.cut_off else read(request, reply), tries=2
        )

    def cached(self, request: ChatRequest) -> Reply | None:
        stored = self.cache.get(_CACHE_KIND, self._key(request)) if self.cache else None
        try:
            return _REPLY.validate_json(stored) if stored else None
        except ValidationError:
            return None

    def _resolve(
        self, requests: Sequence[ChatRequest], read: Callable[[ChatRequest, Reply], T | None], tries: int
    ) -> list[T | NoReply]:
        found: dict[ChatRequest, T | NoReply] = {}
        sending: dict[ChatRequest, ChatRequest] = {}
        for request in dict.fromkeys(requests):
            if (stored := self.cached(request)) and (value := read(request, stored)) is not None:
                found[request] = value
                self.usage[f"{self.role}.cached"] += 1
            else:
                sending[request] = request
        for _ in range(tries):
            if not sending:
                break
            originals, sent, sending = list(sending), list(sending.values()), {}
            for position, reply in self.backend.complete(sent):
                request = originals[position]
                if isinstance(reply, NoReply):
                    found.setdefault(request, reply)
                    continue
                self._count(reply)
                if (value := read(request, reply)) is not None:
                    found[request] = value
                    self._store(request, reply)
                else:
                    found[request] = self._unusable(reply)
                    sending[request] = _with_more_room(request) if reply.cut_off else request
        return [found[request] for request in requests]

    def _key(self, request: ChatRequest) -> str:
        return content_key(self.signature, asdict(request))

    def _store(self, request: ChatRequest, reply: Reply) -> None:
        if self.cache:
            self.cache.put(_CACHE_KIND, {self._key(request): _REPLY.dump_json(reply).decode()})

    def _count(self, reply: Reply) -> None:
        self.usage[f"{self.role}.requests"] += 1
        self.usage[f"{self.role}.prompt_tokens"] += reply.prompt_tokens
        self.usage[f"{self.role}.completion_tokens"] += reply.completion_tokens

    def _unusable(self, reply: Reply) -> NoReply:
        if reply.cut_off:
            reason = f"the {self.role}'s reply was cut off ({reply.finish_reason})"
            return NoReply(reason, cut_off=reply.finish_reason == "length")
        if not reply.text:
            return NoReply(f"the {self.role}'s reply was empty")
        return NoReply(f"the {self.role}'s reply could not be used: {excerpt(reply.text)!r}")


def _with_more_room(request: ChatRequest) -> ChatRequest:
    return replace(request, max_tokens=request.max_tokens and request.max_tokens + _ROOM_TO_REASON)
