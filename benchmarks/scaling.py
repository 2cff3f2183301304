"""What a run costs beside its models: ten times the answers, a finished run repeated, and --help.

The stages here use no model, so reading, looking up, caching and writing are all that is measured.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

NO_MODELS = ["--screener", "none", "--splitter", "sentences", "--estimator", "overlap", "--no-report"]
ANSWERS_PER_TOPIC = 18
FACTS_PER_ANSWER = 80
SENTENCES_PER_ARTICLE = 100


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def measure(arguments: list[str], cache: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "multifact", *arguments],
        env={**os.environ, "MULTIFACT_CACHE": str(cache)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: multifact {' '.join(arguments)}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, peak_bytes / 1e6)


def write_study(folder: Path, n_answers: int) -> list[str]:
    """Made-up answers and articles in the proportions of the paper's study. Returns the command."""
    rng = random.Random(0)

    def text(sentences: int) -> str:
        deeds = ("founded a school", "won an election", "wrote a memoir", "left the party")
        return " ".join(f"She {rng.choice(deeds)} in {rng.randrange(1900, 2020)}." for _ in range(sentences))

    folder.mkdir()
    answers, articles = folder / "answers.jsonl", folder / "articles.jsonl"
    topics = [f"Person {number}" for number in range(max(1, n_answers // ANSWERS_PER_TOPIC))]
    with articles.open("w") as file:
        for topic in topics:
            print(json.dumps({"title": topic, "lang": "en", "text": text(SENTENCES_PER_ARTICLE)}), file=file)
    with answers.open("w") as file:
        for number in range(n_answers):
            topic = topics[number % len(topics)]
            print(json.dumps({"topic": topic, "language": "en", "output": text(FACTS_PER_ANSWER)}), file=file)
    return ["score", str(answers), "--source", str(articles), "--out", str(folder / "run"), *NO_MODELS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--answers", type=int, default=1440, help="the size of the larger run")
    large_size = parser.parse_args().answers
    small_size = large_size // 10
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        print(f"--help: {statistics.median(measure(['--help'], folder).seconds for _ in range(7)):.2f} s")
        small = measure(write_study(folder / "small", small_size), folder / "small")
        print(f"{small_size:,} answers: {small}")
        command = write_study(folder / "large", large_size)
        large = measure(command, folder / "large")
        print(f"{large_size:,} answers: {large}")
        print(f"time ratio: {large.seconds / small.seconds:.1f}")
        print(f"memory ratio: {large.megabytes / small.megabytes:.2f}")
        print(f"{large_size:,} answers repeated: {measure(command, folder / 'large')}")


if __name__ == "__main__":
    main()
