"""The local preset's speed against stock transformers, caches cold: python -m benchmarks.speed

Models are loaded before the clock starts, except in `leaders`, which times the whole command.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import torch
import transformers

from multifact.models.device import Compute
from multifact.models.hub import ENGLISH_NLI, MULTILINGUAL_NLI, HubModel
from multifact.models.layers import LAYERS, WIDTH
from multifact.models.nli import NliModel
from multifact.options import Options
from multifact.pipeline import Pipeline, Task
from multifact.presets import build_pipeline
from multifact.records import Answer, Article
from multifact.stages.protocols import Claim, Document
from multifact.text.sentences import sentences
from multifact.text.words import content_stems
from training.common import DATA, FOREIGN_LANGUAGES, read_articles, read_lines
from training.labelled import LabelledAnswer, english_answers, facts_of, translated

BASELINE_FACTS = 64
# Multiplications and additions in the products with weights. The last layer runs for one token only.
FLOPS_PER_TOKEN = 2 * WIDTH**2 * (12 * (LAYERS - 1) + 3)
WARM_UP = Article(title="Lima", text="Lima is the capital of Peru.", lang="en")


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def top_three(english: Claim) -> str:
    wanted = set(content_stems(english.text, "en"))
    found = sentences(english.document.articles[0].text, "en")
    return " ".join(sorted(found, key=lambda sentence: -len(wanted & set(content_stems(sentence, "en"))))[:3])


@torch.no_grad()
def baseline_rate(model: HubModel, pairs: list[tuple[str, str]]) -> float:
    """Float32, length-sorted batches of 16, up to 256 tokens. Its retrieval is not timed."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name, revision=model.revision)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(
        model.name, revision=model.revision, dtype=torch.float32
    )
    # Sorting them all before sampling whole batches pads as little as a full run would.
    pairs = sorted(pairs, key=lambda pair: len(tokenizer(*pair).input_ids))
    step = len(pairs) * 16 // BASELINE_FACTS
    batches = [
        tokenizer(
            pairs[start : start + 16], padding=True, truncation=True, max_length=256, return_tensors="pt"
        )
        for start in range(step // 2 - 8, len(pairs) - 15, step)
    ]
    network(**tokenizer(*pairs[0], return_tensors="pt"))
    return 16 * len(batches) / timed(lambda: [network(**batch) for batch in batches])


def task_of(answer: LabelledAnswer, facts_given: bool = True) -> Task:
    document = answer.document
    facts = tuple(fact.claim.text for fact in answer.facts) if facts_given else None
    given = Answer(
        id="", model="", topic=document.topic, name=document.name, output=document.text, facts=facts
    )
    return Task(given, document.language, document.articles)


def warm_pipeline(**options: object) -> Pipeline:
    pipeline = build_pipeline(Options.parse(options))
    texts = {"en": "Lima is in Peru.", "es": "Lima es la capital de Perú."}
    pipeline.run(
        [Task(Answer(id="", model="", topic="Lima", output=t), tag, (WARM_UP,)) for tag, t in texts.items()]
    )
    return pipeline


def our_rate(pipeline: Pipeline, tasks: list[Task]) -> float:
    tasks = sorted(tasks, key=lambda task: task.answer.topic)
    size, outcomes = pipeline.batch_answers, []
    seconds = timed(
        lambda: [outcomes.extend(pipeline.run(tasks[i : i + size])) for i in range(0, len(tasks), size)]
    )
    return sum(len(outcome.facts) for outcome in outcomes) / seconds


def sampled_english(topics: int) -> list[LabelledAnswer]:
    answers = english_answers()
    chosen = random.Random(0).sample(sorted({answer.document.topic for answer in answers}), topics)
    return [answer for answer in answers if answer.document.topic in chosen]


def english() -> None:
    answers = sampled_english(8)
    stock = baseline_rate(ENGLISH_NLI, [(top_three(f.claim), f.claim.text) for f in facts_of(answers)])
    print(f"English, baseline: {stock:.1f} facts/s")
    for precision in dict.fromkeys((Compute().resolved_precision, "float32")):
        rate = our_rate(warm_pipeline(precision=precision), list(map(task_of, answers)))
        print(f"English, {precision}: {rate:.1f} facts/s, {rate / stock:.1f} times the baseline", flush=True)


def foreign() -> None:
    originals = translated("facts", "en")
    topics = random.Random(0).sample([answer.document.topic for answer in originals], len(originals) // 3)
    premises = [top_three(f.claim) for f in facts_of([a for a in originals if a.document.topic in topics])]
    answers = [a for tag in FOREIGN_LANGUAGES for a in translated("facts", tag) if a.document.topic in topics]
    hypotheses = [fact.claim.text for fact in facts_of(answers)]
    stock = baseline_rate(
        MULTILINGUAL_NLI, list(zip(premises * len(FOREIGN_LANGUAGES), hypotheses, strict=True))
    )
    rate = our_rate(warm_pipeline(), list(map(task_of, answers)))
    print(f"eight languages: baseline {stock:.1f} facts/s, ours {rate:.1f}, {rate / stock:.1f} times")


def stages() -> None:
    """End to end in English: where the time goes, and how near the NLI model comes to the CPU's peak."""
    pipeline, seconds, pairs = warm_pipeline(), Counter(), []

    def clock(owner: object, name: str) -> None:
        method = getattr(owner, name)

        def clocked(*arguments: object) -> object:
            start = time.perf_counter()
            result = method(*arguments)
            seconds[name] += time.perf_counter() - start
            pairs.extend(arguments[1] if name == "read" else ())
            return result

        setattr(owner, name, clocked)

    names = {"screen": pipeline.screener, "split": pipeline.splitter, "retrieve": pipeline.retriever}
    for name, stage in (names | {"verify": pipeline.verifier, "read": NliModel}).items():
        clock(stage, name)
    pipeline.verifier._judges.clear()  # They hold the unclocked method.
    pipeline.verifier._judge(english=True)
    rate = our_rate(pipeline, [task_of(answer, facts_given=False) for answer in sampled_english(8)])
    reading = seconds.pop("read")
    print(
        f"English, end to end: {rate:.1f} facts/s;",
        ", ".join(f"{n} {s / seconds.total():.0%}" for n, s in seconds.items()),
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(ENGLISH_NLI.name, revision=ENGLISH_NLI.revision)
    tokens = sum(len(tokenizer(*pair).input_ids) for pair in pairs)
    square = torch.ones(2048, 2048, dtype=Compute().dtype)
    peak = 2 * 2048**3 / min(timed(lambda: square @ square) for _ in range(20))
    print(
        f"NLI model: {tokens / len(pairs):.0f} tokens a fact, {tokens / reading:.0f} tokens/s, "
        f"{tokens * FLOPS_PER_TOKEN / reading / peak:.0%} of a peak of {peak / 1e9:.0f} GFLOP/s"
    )


def paper() -> None:
    models = {"llm_model": "hf:google/flan-t5-base", "npm_model": "FacebookAI/roberta-base"}
    pipeline = warm_pipeline(preset="paper", splitter="sentences", translate=False, **models)
    answers = [LabelledAnswer(a.document, a.model, a.facts[:4]) for a in sampled_english(8)[::8]]
    print(f"paper preset, facts given: {our_rate(pipeline, list(map(task_of, answers))):.2f} facts/s")


def article_length() -> None:
    text = (
        "\n".join(article.text for article in read_articles(DATA / "factscore/articles.jsonl").values()) * 2
    )
    pipeline, claims = warm_pipeline(), [fact.claim for fact in facts_of(sampled_english(1))][:30]
    for size in (10_000, 100_000, 1_000_000):
        article = Article(title="Long", text=text[:size], lang="en")
        document = Document("", "en", "Long", "Long", (article,))
        seconds = timed(
            lambda document=document: pipeline.retriever.retrieve([Claim(c.text, document) for c in claims])
        )
        print(f"retrieval for {len(claims)} facts in {size:,} characters: {seconds:.2f} s")


def leaders() -> None:
    """A seeded tenth of the paper's answers: all 18 on each of 8 leaders."""
    answers = [row for path in sorted(DATA.glob("leaders/answers/*")) for row in read_lines(path)]
    topics = random.Random(0).sample(sorted({answer["topic"] for answer in answers}), 8)
    with tempfile.TemporaryDirectory() as scratch:
        inputs, run = Path(scratch, "answers.jsonl"), Path(scratch, "run")
        inputs.write_text(
            "".join(json.dumps(answer) + "\n" for answer in answers if answer["topic"] in topics)
        )
        source = DATA / "leaders/stand-in-articles.jsonl"
        command = [sys.executable, "-m", "multifact", "score", inputs, "--source", source, "--out", run]
        environment = os.environ | {"MULTIFACT_CACHE": scratch}
        seconds = timed(lambda: subprocess.run(command, env=environment, check=True, capture_output=True))
        facts = sum(result["n_facts"] for result in read_lines(run / "results.jsonl"))
    gigabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024**2
    print(f"leaders: {facts} facts in {seconds:.0f} s, {facts / seconds:.1f} facts/s, {gigabytes:.2f} GB")


def main() -> None:
    parts = {part.__name__: part for part in (leaders, english, foreign, stages, paper, article_length)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().only:
        parts[name]()


if __name__ == "__main__":
    main()
