"""Fit the screener's two linear models: python -m training.fit_screener"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.screening import LEADER_SOURCES, human_score, labelled_leaders, read_documents
from multifact.models.device import Compute
from multifact.models.encoder import TextEncoder
from multifact.stages.protocols import Document
from multifact.stages.screen.kinds import Kind, sentence_features
from multifact.stages.screen.likeness import Likeness, likeness
from multifact.stages.screen.local import WEIGHTS
from multifact.text.markup import prose_sentences
from training.common import DATA

EXAMPLES = Path(__file__).parent / "data"
# An answer that people found this true is surely about its subject. Below it, nobody has said.
SURELY_ON_SUBJECT = 0.25


def labelled_sentences() -> Iterator[tuple[str, Kind]]:
    for path in sorted((EXAMPLES / "screening").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("# "):
                kind = Kind[line[2:].upper()]
            else:
                yield line, kind
    for path in sorted((EXAMPLES / "splits").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if " => " in line:
                yield re.sub(r"\{[a-z]\}", "", line.rsplit(" => ", 1)[0]).strip(), Kind.CLAIM


def fit_kinds(encoder: TextEncoder) -> LogisticRegression:
    sentences, kinds = zip(*labelled_sentences(), strict=True)
    return LogisticRegression(C=300, max_iter=1000).fit(sentence_features(encoder, sentences), kinds)


def labelled_subjects(data: Path) -> Iterator[tuple[Document, bool]]:
    """Answers with their articles, and whether they are off subject."""
    for source in LEADER_SOURCES:
        for document, label, english in labelled_leaders(data, EXAMPLES / "screening/subjects.csv", source):
            yield document, label == "off_subject"
            # The same content in two languages teaches the model to treat them alike.
            yield replace(document, text=english, language="en"), label == "off_subject"
    for path in sorted([*data.glob("factscore/labelled/*.jsonl"), *data.glob("translated/answers.*.jsonl")]):
        for document, record in read_documents(path, data / "factscore" / "articles.jsonl"):
            if (human_score(record) or 0) >= SURELY_ON_SUBJECT:
                yield document, False


def fit_subject(encoder: TextEncoder, data: Path) -> LogisticRegression:
    chance = random.Random(0)
    rows = []
    for document, off_subject in labelled_subjects(data):
        claims = [sentence.text for sentence in prose_sentences(document.text, document.language)]
        for article in document.articles:
            # Users' answers may be brief.
            for kept in (claims, claims[: chance.choice((2, 4))]):
                rows.append((likeness(encoder, document, kept, article), off_subject, document.topic))
    signs, labels, topics = map(np.array, zip(*rows, strict=True))
    mean, spread = signs.mean(axis=0), signs.std(axis=0)
    signs = (signs - mean) / spread
    model = LogisticRegression()
    held_out = cross_val_predict(model, signs, labels, groups=topics, cv=GroupKFold(5))
    hits = (held_out & labels).sum()
    print(f"on held-out topics: precision {hits / held_out.sum():.2f}, recall {hits / labels.sum():.2f}")
    model.fit(signs, labels)
    print(dict(zip(Likeness._fields, model.coef_[0].round(1).tolist(), strict=True)))
    model.coef_ /= spread
    model.intercept_ -= model.coef_ @ mean
    return model


def main() -> None:
    encoder = TextEncoder(Compute())
    weights = {}
    for name, model in (("kind", fit_kinds(encoder)), ("subject", fit_subject(encoder, DATA))):
        weights[f"{name}.weight"] = np.ascontiguousarray(model.coef_, dtype=np.float32)
        weights[f"{name}.bias"] = model.intercept_.astype(np.float32)
    save_file(weights, WEIGHTS)


if __name__ == "__main__":
    main()
