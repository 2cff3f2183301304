"""Fit the verifier's calibration: python -m training.fit_verifier

English is fitted on FActScore's human labels (Min et al. 2023), on the product's own facts under those labels
and on minimal pairs. The other languages are fitted on the translated labels and pairs, and on agreeing with
English about the same fact.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Sequence

import numpy as np
from safetensors.numpy import save_file
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from multifact import fitted
from multifact.stages.verify.calibration import Calibration, glance_features, reading_features
from multifact.stages.verify.check import Check
from multifact.stages.verify.pairs import nli_pair
from multifact.stages.verify.weighing import Judge, in_context, weigh_alone
from training.corpus import Corpus, Example, load_corpus
from training.readings import READERS

# How freely the model's state and the fact's gist are fitted, beside the standardised features.
STATE_SCALE, GIST_SCALE = 0.3, 0.6
ENGLISH_PAIR_WEIGHT, FOREIGN_PAIR_WEIGHT = 2.0, 2.0
# Each translated fact comes eight times, and a parallel one has only a model's label.
TRANSLATED_WEIGHT, PARALLEL_WEIGHT = 0.3, 0.3
INNER_FOLDS = 3

Rows = list[tuple[Check, float, float]]
"""A check, its probability of being supported, and its weight."""


def topic_of(check: Check) -> str:
    return check.claim.document.topic


def fold_of(topic: str, folds: int) -> int:
    return zlib.crc32(topic.encode()) % folds


def regression(features: np.ndarray, rows: Rows, scales: np.ndarray | None = None) -> np.ndarray:
    """Coefficients for the raw features, then the intercept."""
    _, targets, weights = (np.array(column) for column in zip(*rows, strict=True))
    scales = 1 / (features.std(0) + 1e-6) if scales is None else scales
    centre = features.mean(0)
    # A soft label is a row of each class.
    both = np.concatenate([weights * (1 - targets), weights * targets])
    used = np.flatnonzero(both)
    model = LogisticRegression(max_iter=300, tol=3e-4)
    model.fit(((features - centre) * scales)[used % len(rows)], used // len(rows), sample_weight=both[used])
    coefficients = model.coef_[0] * scales
    return np.append(coefficients, model.intercept_[0] - coefficients @ centre).astype(np.float32)


def fit_alone(rows: Rows, english: bool) -> dict[str, np.ndarray]:
    checks = [check for check, _, _ in rows]
    weights = {"glance": regression(glance_features(checks), rows)}
    rows = [row for row, worth in zip(rows, Calibration(weights).glance(checks)[1], strict=True) if worth]
    checks = [check for check, _, _ in rows]
    logits, states = READERS[english]([nli_pair(c.claim, c.article, c.cover) for c in checks])
    features = reading_features(checks, logits, states)
    scales = 1 / (features.std(0) + 1e-6)
    gist = len(checks[0].cover.gist)
    scales[-gist - states.shape[1] :] = STATE_SCALE
    scales[-gist:] = GIST_SCALE
    return weights | {"reading": regression(features, rows, scales)}


def fit_english(rows: Rows) -> dict[str, np.ndarray]:
    """The context is fitted on logits from fits that did not see their topics."""
    for fold in range(INNER_FOLDS):
        inside = [fold_of(topic_of(check), INNER_FOLDS) == fold for check, _, _ in rows]
        weights = fit_alone([row for row, held in zip(rows, inside, strict=True) if not held], english=True)
        checks = [row[0] for row, held in zip(rows, inside, strict=True) if held]
        weigh_alone(checks, Judge(READERS[True], Calibration(weights)))
    return fit_alone(rows, english=True) | {"context": regression(in_context([row[0] for row in rows]), rows)}


def labelled_rows(examples: Sequence[Example], english: bool, weight: float) -> Rows:
    return [(e.check, float(e.supported), weight) for e in examples if e.check.in_english == english]


def english_judge(corpus: Corpus, allowed: Callable[[Example], bool]) -> Judge:
    rows = labelled_rows(list(filter(allowed, corpus.facts + corpus.split_facts)), True, 1)
    rows += labelled_rows(corpus.pairs, True, ENGLISH_PAIR_WEIGHT)
    return Judge(READERS[True], Calibration(fit_english(rows)))


def fit(corpus: Corpus, allowed: Callable[[str], bool] = lambda topic: True) -> dict[bool, Judge]:
    """The judges, by whether they are for English, fitted on the allowed topics."""
    english = english_judge(corpus, lambda example: allowed(topic_of(example.check)))
    parallel = [(foreign, original) for foreign, original in corpus.parallel if allowed(topic_of(foreign))]
    weigh_alone(list({id(original): original for _, original in parallel}.values()), english)
    rows = labelled_rows([e for e in corpus.facts if allowed(topic_of(e.check))], False, TRANSLATED_WEIGHT)
    rows += labelled_rows(corpus.pairs, False, FOREIGN_PAIR_WEIGHT)
    rows += [(foreign, float(expit(original.logit)), PARALLEL_WEIGHT) for foreign, original in parallel]
    # Only English has labels for whole answers, and what company says of a fact is no matter of language.
    weights = fit_alone(rows, english=False) | {"context": english.calibration.weights["context"]}
    return {True: english, False: Judge(READERS[False], Calibration(weights))}


def save(corpus: Corpus) -> None:
    tensors = {
        f"{'english' if english else 'across'}.{name}": values
        for english, judge in fit(corpus).items()
        for name, values in judge.calibration.weights.items()
    }
    save_file(tensors, fitted.VERIFIER)
    digests = sorted({hashlib.sha256(topic_of(e.check).encode()).hexdigest() for e in corpus.facts})
    (fitted.FOLDER / "fitted-topics.json").write_text(json.dumps(digests, indent=0) + "\n")


if __name__ == "__main__":
    save(load_corpus())
