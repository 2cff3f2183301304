"""Facts judged per second by a server that takes 100 ms a reply, one request at a time and 32 at once."""

import multiprocessing
import os
import tempfile
import time

import multifact
from tests.scripted_server import ScriptedServer

FACTS_PER_ANSWER = 4


def slow_judge(request: object) -> str:
    time.sleep(0.1)
    return "True"


def facts_per_second(server: ScriptedServer, concurrency: int, n_answers: int) -> float:
    answers = [
        {
            "topic": "Ada",
            "output": "-",
            "language": "en",
            "facts": [f"Ada won {a}:{f}." for f in range(FACTS_PER_ANSWER)],
        }
        for a in range(n_answers)
    ]
    options = {"estimator": "retrieval+llm", "screener": "none", "splitter": "sentences", **server.options}
    with tempfile.TemporaryDirectory() as cache:
        os.environ["MULTIFACT_CACHE"] = cache
        start = time.perf_counter()
        run = multifact.score(
            answers, [{"title": "Ada", "text": "Ada won."}], llm_concurrency=concurrency, **options
        )
        return run.summary["usage"]["judge.requests"] / (time.perf_counter() - start)


def main() -> None:
    server = ScriptedServer(slow_judge)
    # In a process of its own, the server does not compete with the client for the interpreter.
    multiprocessing.get_context("fork").Process(target=server.serve_forever, daemon=True).start()
    facts_per_second(server, 1, 1)  # Imports are left out of the timing.
    alone, together = facts_per_second(server, 1, 12), facts_per_second(server, 32, 384)
    print(f"one at a time: {alone:.1f} a second; 32 at once: {together:.0f}; {together / alone:.1f} times")


if __name__ == "__main__":
    main()
