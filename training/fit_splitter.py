"""Fit the splitter's network on `training/data/splits`: python -m training.fit_splitter"""

import random
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from string import ascii_lowercase

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from multifact import fitted
from multifact.cache import content_key
from multifact.models.device import Compute
from multifact.models.encoder import TextEncoder, Tokens
from multifact.models.segmenter import Segmenter, token_inputs
from multifact.text.markup import prose_sentences
from training.common import DATA, read_lines

MARKUP = Path(__file__).parent / "data" / "splits"
EPOCHS = 18
BATCH = 24
HELD_OUT_ONE_IN = 20


@dataclass
class Example:
    language: str
    subject: str
    text: str
    tokens: Tokens
    inputs: Tensor
    edges: list[int]
    needs: dict[int, set[int]]
    facts: set[str]


def written_sentences() -> Iterator[tuple[str, str, list[str], list[str]]]:
    """Language, subject, segments and entries."""
    for path in sorted(MARKUP.glob("*.txt")):
        for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
            if line.startswith("#"):
                subject = line
                continue
            markup, entries = line.rsplit(" => ", 1)
            yield path.stem.split("-")[0], subject, re.split(r"\{[a-z]\}", markup)[1:], entries.split()


def real_sentences() -> Iterator[tuple[str, str, list[str], list[str]]]:
    """The same for models' own sentences, which are found in the data by their digest."""
    marked = {row["sentence"]: row for row in read_lines(MARKUP / "real.jsonl")}
    for path in sorted([*DATA.glob("factscore/without-articles/*"), *DATA.glob("leaders/answers/*")]):
        for answer in read_lines(path):
            language = answer.get("language", "en")
            for sentence in prose_sentences(answer["output"], language):
                if row := marked.pop(content_key(sentence.text)[:12], None):
                    pieces = [sentence.text[a:b] for a, b in pairwise([0, *row["cuts"], None])]
                    yield f"{language} (real)", answer["topic"], pieces, row["facts"].split()


def read_examples(encoder: TextEncoder) -> list[Example]:
    rows = [*written_sentences(), *real_sentences()]
    examples = []
    encoded = encoder.tokens(["".join(row[2]) for row in rows])
    for (language, subject, pieces, entries), tokens in zip(rows, encoded, strict=True):
        text = "".join(pieces)
        edges = [
            0,
            *(sum(start < cut for start, _ in tokens.offsets) for cut in accumulate(map(len, pieces))),
        ]
        if len(set(edges)) < len(edges):  # A segment lies inside one token.
            continue
        needs = {
            ascii_lowercase.index(e[0]): {ascii_lowercase.index(letter) for letter in e.replace(":", "")}
            for e in entries
        }
        facts = {letters_of("".join(pieces[i] for i in sorted(needed))) for needed in needs.values()}
        examples.append(
            Example(language, subject, text, tokens, token_inputs(text, tokens)[0], edges, needs, facts)
        )
    return examples


def letters_of(text: str) -> str:
    return re.sub(r"\W", "", text)


def loss_of(network: Segmenter, batch: list[Example]) -> Tensor:
    states, cut_logits = network.read_tokens([example.inputs for example in batch])
    segments, claim_logits = network.read_segments(states, [example.edges for example in batch])
    lengths = torch.tensor([len(example.inputs) for example in batch])
    counts = torch.tensor([len(example.edges) - 1 for example in batch])
    sentence, claim = torch.tensor([(row, c) for row, example in enumerate(batch) for c in example.needs]).T
    need_logits = network.read_needs(segments, counts, sentence, claim)

    def summed(logits: Tensor, positives: list, sizes: Tensor) -> Tensor:
        targets = torch.zeros_like(logits)
        for row, columns in enumerate(positives):
            targets[row, list(columns)] = 1
        real = torch.arange(logits.shape[1]) < sizes[:, None]
        return cross_entropy(logits[real], targets[real], reduction="sum")

    return (
        summed(cut_logits, [example.edges[:-1] for example in batch], lengths)
        + summed(claim_logits, [example.needs for example in batch], counts)
        + summed(need_logits, [needed for e in batch for needed in e.needs.values()], counts[sentence])
    ) / len(batch)


def fit(examples: list[Example]) -> Segmenter:
    torch.manual_seed(0)
    shuffler = random.Random(0)
    network = Segmenter()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.2, fused=True)
    steps = EPOCHS * -(-len(examples) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2.5e-3, total_steps=steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        ordered = sorted(examples, key=lambda example: len(example.inputs) + shuffler.uniform(0, 6))
        batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
        shuffler.shuffle(batches)
        total = 0.0
        for batch in batches:
            loss = loss_of(network, batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
            optimiser.step()
            schedule.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(batches):.3f}", flush=True)
    return network.eval()


def report(network: Segmenter, examples: list[Example]) -> None:
    totals = defaultdict(lambda: [0, 0, 0])
    found = network.facts([example.text for example in examples], [example.tokens for example in examples])
    for example, facts in zip(examples, found, strict=True):
        ours = {letters_of("".join(example.text[a:b] for a, b in pieces)) for _, pieces in facts}
        for group in (example.language, "all"):
            for index, count in enumerate((len(ours & example.facts), len(ours), len(example.facts))):
                totals[group][index] += count
    for group, (same, ours, marked) in sorted(totals.items()):
        print(f"{group}: {ours} facts for {marked} marked, {same / ours:.0%} of them the same to the letter")


def main() -> None:
    examples = read_examples(TextEncoder(Compute()))
    held_out = [zlib.crc32(example.subject.encode()) % HELD_OUT_ONE_IN == 0 for example in examples]
    network = fit([example for example, held in zip(examples, held_out, strict=True) if not held])
    save_file({name: values.half() for name, values in network.state_dict().items()}, fitted.SPLITTER)
    report(network, [example for example, held in zip(examples, held_out, strict=True) if held])


if __name__ == "__main__":
    main()
