import itertools

import pytest

from tests.scripted_server import ScriptedServer, completion, error, prompt_of


@pytest.fixture
def subject_server():
    """Numbers its replies. `replies` maps part of a prompt to a text, (text, finish reason) or a status."""
    numbers = itertools.count(1)

    def script(request):
        default = f"Born in London. Reply {next(numbers)}."
        reply = next((r for part, r in server.replies.items() if part in prompt_of(request)), default)
        if isinstance(reply, int):
            return error(reply, "no")
        return completion(*reply) if isinstance(reply, tuple) else reply

    with ScriptedServer(script) as server:
        server.replies = {}
        yield server
