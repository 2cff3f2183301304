"""The hand-written forward passes against the transformers library's."""

import numpy as np
import pytest
import torch
import transformers

from multifact.errors import InputError
from multifact.models.device import Compute
from multifact.models.encoder import TOKEN_LAYER, TextEncoder
from multifact.models.hub import ENGLISH_NLI, LABSE, MULTILINGUAL_NLI
from multifact.models.nli import NliModel

PAIRS = [
    ("Lima is the capital of Peru.", "Lima is in Peru."),
    ("Lima is the capital of Peru, and its largest city.", "利马在智利。"),
    # Past 128 tokens, relative positions share buckets.
    ("The river floods in spring. " * 24 + "Lima lies by the sea.", "Lima is a coastal city."),
]


def stock(kind, model):
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.name, revision=model.revision)
    return tokenizer, kind.from_pretrained(model.name, revision=model.revision, dtype=torch.float32)


@pytest.mark.parametrize(
    ("model", "tolerances"),
    [
        (ENGLISH_NLI, {"float32": 1e-4, "bfloat16": 0.02}),
        (MULTILINGUAL_NLI, {"float32": 1e-4}),
    ],
)
@torch.no_grad()
def test_nli_probabilities(model, tolerances):
    tokenizer, network = stock(transformers.AutoModelForSequenceClassification, model)
    expected = network(**tokenizer(PAIRS, padding=True, return_tensors="pt")).logits.softmax(1)
    for precision, tolerance in tolerances.items():
        logits, _ = NliModel(model, Compute("cpu", precision)).read(PAIRS)
        np.testing.assert_allclose(torch.tensor(logits).softmax(1), expected, atol=tolerance)


@torch.no_grad()
def test_encoder_states_and_vectors():
    texts = ["Lima is in Peru.", "利马是秘鲁的首都和最大城市。"]
    tokenizer, network = stock(transformers.AutoModel, LABSE)
    output = network(**tokenizer(texts, padding=True, return_tensors="pt"), output_hidden_states=True)
    encoder = TextEncoder(Compute("cpu", "float32"))
    for tokens, expected in zip(encoder.tokens(texts), output.hidden_states[TOKEN_LAYER], strict=True):
        np.testing.assert_allclose(tokens.states, expected[1 : 1 + len(tokens.offsets)], atol=1e-3)
    vectors = torch.nn.functional.normalize(output.pooler_output)
    np.testing.assert_allclose(encoder.sentence_vectors(texts), vectors, atol=1e-4)


def test_a_texts_states_do_not_depend_on_its_batch():
    texts = [text for pair in PAIRS for text in pair]
    together = TextEncoder(Compute("cpu")).tokens(texts)[1].states
    [alone] = TextEncoder(Compute("cpu")).tokens(texts[1:2])
    np.testing.assert_allclose(alone.states, together, atol=1e-4)


def test_a_device_that_is_not_there_is_named():
    with pytest.raises(InputError, match="--device cuda:99"):
        _ = Compute("cuda:99").torch_device
