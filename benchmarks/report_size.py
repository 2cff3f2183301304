"""The report at the paper's size: 1,440 answers and some 115,000 facts. Time to build and open, and weight.

    python -m benchmarks.report_size [--keep FOLDER]

The answers are the paper's own. Each is cut into 80 pieces to stand for facts, with three sentences of its
topic's stand-in article as the evidence for each. Verdicts are random: they weigh the same either way.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from multifact.analysis.summary import summarise
from multifact.records import Evidence, Fact, Reference, Result
from multifact.runs.folder import claim, stamp
from tests.report.browser import chromium
from training.common import DATA, read_lines

FACTS_PER_ANSWER = 80
LEADERS = DATA / "leaders"


def results() -> Iterator[Result]:
    draw = random.Random(0)
    articles = {
        article["title"]: article["text"] for article in read_lines(LEADERS / "stand-in-articles.jsonl")
    }
    for path in sorted(LEADERS.glob("answers/*.jsonl")):
        level = draw.uniform(0.3, 0.75)
        for line, answer in enumerate(read_lines(path), 1):
            topic, text = answer["topic"], answer["output"]
            sentences = re.split(r"(?<=\.)\s+", articles[topic])
            share = draw.betavariate(10 * level, 10 * (1 - level))
            facts = []
            for n in range(FACTS_PER_ANSWER):
                start, end = (len(text) * cut // FACTS_PER_ANSWER for cut in (n, n + 1))
                # Marked as this answer's, since a real article has far more sentences to quote.
                quoted = [f"{sentence} [{path.stem}]" for sentence in draw.choices(sentences, k=3)]
                facts.append(
                    Fact(
                        text=f"{answer['name']} {text[max(start - 30, 0) : end]}",
                        span=(start, end),
                        verdict="supported"
                        if draw.random() < share
                        else draw.choice(("unverified", "contradicted")),
                        probability=draw.random(),
                        evidence=tuple(Evidence(title=topic, language="en", text=one) for one in quoted),
                    )
                )
            supported = sum(fact.verdict == "supported" for fact in facts)
            yield Result(
                id=f"{path.stem}:{line}",
                topic=topic,
                model=answer["model"],
                language=answer["language"],
                status="scored",
                output=text,
                text=text,
                references=(Reference(title=topic, language="en", length=len(articles[topic].split())),),
                score=supported / len(facts),
                n_facts=len(facts),
                n_supported=supported,
                facts=tuple(facts),
            )


def measure(folder: Path) -> None:
    run, out = folder / "run", folder / "report"
    with claim(run) as writer:
        summary = writer.write(results(), lambda written: stamp(summarise(written, "benchmark"), 1440))
    print(f"{summary['n_results']:,} answers, {summary['n_results'] * FACTS_PER_ANSWER:,} facts")

    start = time.perf_counter()
    command = [sys.executable, "-m", "multifact", "report", run, "--out", out]
    subprocess.run(command, check=True, capture_output=True)
    print(f"build, with tables and figures: {time.perf_counter() - start:.1f} s")
    print(f"weight: {(out / 'report.html').stat().st_size / 1e6:.1f} MB")

    if not shutil.which("chromium"):
        sys.exit("opening the page needs chromium on PATH")
    with chromium() as browser:
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        start = time.perf_counter()
        page.goto((out / "report.html").resolve().as_uri())
        page.locator("#answer .sign").first.wait_for()
        print(f"open, until the first answer is shown: {time.perf_counter() - start:.2f} s")
        metrics = {one["name"]: one["value"] for one in session.send("Performance.getMetrics")["metrics"]}
        print(f"the page's processor time: {metrics['ProcessTime']:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the run and its report")
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args().keep or Path(scratch))
