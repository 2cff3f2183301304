"""Fit the word aligner on the paper's answers and their translations: python -m training.fit_aligner

The leaders with real English articles are left out, since the languages are compared on them.
"""

import random
from dataclasses import dataclass

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import dropout

from multifact import fitted
from multifact.cache import content_key
from multifact.models.aligner import DIMENSIONS, Aligner, word_states
from multifact.models.device import Compute
from multifact.models.encoder import TextEncoder
from multifact.text.markup import prose_sentences
from multifact.text.terms import Term, terms
from training.common import DATA, FOREIGN_LANGUAGES, read_articles, read_lines
from training.store import stored

PAIRS_PER_LANGUAGE = {"de": 300, "fr": 250, "es": 250, "ar": 600, "sw": 700, "zh": 600, "ko": 600, "bn": 700}
EPOCHS = 5
BATCH = 32
LEAST_ALIGNED_SHARE = 0.35


@dataclass
class Pair:
    foreign: Tensor
    english: Tensor
    keys: list[str]
    """Of the English words."""
    counterparts: list[Term]
    """For each foreign word, the nearest English one."""
    sure: Tensor


def sentence_pairs(language: str) -> list[tuple[str, str]]:
    """Sentences in the same place of paragraphs that kept their number of sentences in translation."""
    held_out = read_articles(DATA / "leaders/articles.jsonl")
    pairs = []
    for row in read_lines(DATA / f"leaders/answers/gpt-4.{language}.jsonl"):
        originals, translations = (row[field].strip().split("\n\n") for field in ("output", "translation"))
        if row["topic"] in held_out or len(originals) != len(translations):
            continue
        for original, translation in zip(originals, translations, strict=True):
            left, right = prose_sentences(original, language), prose_sentences(translation, "en")
            if len(left) == len(right):
                pairs += [
                    (a.text, b.text) for a, b in zip(left, right, strict=True) if 20 < len(b.text) < 190
                ]
    random.Random(0).shuffle(pairs)
    return pairs[: PAIRS_PER_LANGUAGE[language]]


def states_of(encoder: TextEncoder, texts: list[str], language: str) -> list[Tensor]:
    words = [terms(text, language) for text in texts]

    def encode() -> dict[str, Tensor]:
        return {"states": torch.cat(list(map(word_states, encoder.tokens(texts), words))).half()}

    states = stored(content_key("word states", texts, language), encode)["states"]
    return list(states.float().split([len(found) for found in words]))


def aligned_pairs(encoder: TextEncoder, language: str) -> list[Pair]:
    originals, translations = map(list, zip(*sentence_pairs(language), strict=True))
    pairs = []
    for foreign, english, translation in zip(
        states_of(encoder, originals, language),
        states_of(encoder, translations, "en"),
        translations,
        strict=True,
    ):
        words = terms(translation, "en")
        similarity = foreign @ english.T
        nearest = similarity.argmax(1)
        mutual = similarity.argmax(0)[nearest] == torch.arange(len(foreign))
        if mutual.sum() >= LEAST_ALIGNED_SHARE * max(len(foreign), len(english)):
            sure = mutual | (similarity.amax(1) > similarity.amax(1)[mutual].quantile(0.15))
            pairs.append(Pair(foreign, english, [w.key for w in words], [words[i] for i in nearest], sure))
    print(f"{language}: {len(pairs)} sentence pairs", flush=True)
    return pairs


def loss_of(aligner: Aligner, batch: list[Pair]) -> Tensor:
    foreign = aligner(dropout(torch.cat([pair.foreign for pair in batch]), 0.1))
    english = aligner(dropout(torch.cat([pair.english for pair in batch]), 0.1))
    counterparts = [term for pair in batch for term in pair.counterparts]
    sure = torch.cat([pair.sure for pair in batch])
    content = torch.tensor([term.kind != "function" for term in counterparts])
    name = torch.tensor([term.kind == "name" for term in counterparts])
    used = sure & content
    logits = foreign.vectors[used] @ english.vectors.T + foreign.offsets[used, None]
    by_sentence = torch.stack(
        [part.amax(1) for part in logits.split([len(pair.keys) for pair in batch], 1)], 1
    )
    wanted = [term.key for term, kept in zip(counterparts, used.tolist(), strict=True) if kept]
    present = torch.tensor([[key in pair.keys for pair in batch] for key in wanted]).float()
    return (
        # A missed match weighs more: a random sentence rarely matches, while a retrieved one often does.
        8 * cross_entropy(by_sentence, present, pos_weight=torch.tensor(4.0))
        + cross_entropy(foreign.content_logits, content * torch.where(sure, 1.0, 0.5))
        + cross_entropy(foreign.name_logits, name.float())
    )


def fit(pairs: list[Pair]) -> Aligner:
    torch.manual_seed(0)
    aligner = Aligner()
    # Starting from the principal components keeps what LaBSE knows of words that these texts lack.
    sample = torch.cat([states for pair in pairs[::4] for states in (pair.foreign, pair.english)])
    variances, directions = torch.linalg.eigh(torch.cov(sample.T))
    start = (directions * variances.clamp(min=1e-6) ** -0.25).T[-DIMENSIONS:]
    start /= start.norm(dim=1).mean()
    aligner.project.load_state_dict({"weight": start, "bias": -start @ sample.mean(0)})
    rates = {aligner.project: 2e-4, aligner.traits: 2e-3}
    optimiser = torch.optim.AdamW(
        [{"params": part.parameters(), "lr": rate} for part, rate in rates.items()]
        + [{"params": [aligner.sharpness], "lr": 1e-2}]
    )
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.05, EPOCHS * (len(pairs) // BATCH))
    for epoch in range(EPOCHS):
        random.Random(epoch).shuffle(pairs)
        losses = []
        for first in range(0, len(pairs) - BATCH, BATCH):
            loss = loss_of(aligner, pairs[first : first + BATCH])
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            losses.append(loss.item())
        print(f"epoch {epoch + 1}: loss {sum(losses) / len(losses):.3f}", flush=True)
    return aligner


def main() -> None:
    encoder = TextEncoder(Compute())
    aligner = fit([pair for language in FOREIGN_LANGUAGES for pair in aligned_pairs(encoder, language)])
    save_file(
        {name: values.half().contiguous() for name, values in aligner.state_dict().items()}, fitted.ALIGNER
    )


if __name__ == "__main__":
    main()
