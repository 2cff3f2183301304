"""Hugging Face models that the user names. Weights come from safetensors, and none of their code is run."""

import contextlib
import functools
import weakref
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from multifact.errors import ModelError
from multifact.models.device import Compute

_MOST_SPECIAL_TOKENS = 1000
_loaded: weakref.WeakValueDictionary[tuple[str, str, Compute], Any] = weakref.WeakValueDictionary()
"""So that roles with the same model share one copy of it."""


def load_tokenizer(name: str) -> Any:
    return _from_pretrained("AutoTokenizer", name)


def load_model(name: str, compute: Compute, kind: Literal["encoder", "generator"]) -> Any:
    if (model := _loaded.get((name, kind, compute))) is None:
        loader = "AutoModel"
        if kind == "generator":
            two_sided = _from_pretrained("AutoConfig", name).is_encoder_decoder
            loader = "AutoModelForSeq2SeqLM" if two_sided else "AutoModelForCausalLM"
        model = _from_pretrained(loader, name, use_safetensors=True, dtype=compute.dtype)
        model = _loaded[name, kind, compute] = model.to(compute.torch_device).eval().requires_grad_(False)
    return model


def window_of(model: Any, tokenizer: Any) -> int:
    """How many tokens the model was made to read."""
    positions = getattr(model.config.get_text_config(), "max_position_embeddings", None)
    return int(min(positions or tokenizer.model_max_length, tokenizer.model_max_length))


def batches_by_length(lengths: Sequence[int], max_items: int, max_tokens: int) -> Iterator[list[int]]:
    """Positions, grouped so that little of a batch is padding."""
    batch: list[int] = []
    for position in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) == max_items or (len(batch) + 1) * lengths[position] > max_tokens):
            yield batch
            batch = []
        batch.append(position)
    if batch:
        yield batch


def _from_pretrained(loader: str, name: str, **options: Any) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    load = functools.partial(
        getattr(transformers, loader).from_pretrained, name, trust_remote_code=False, **options
    )
    # With no network, asking the hub about each cached file takes minutes to fail.
    with contextlib.suppress(Exception):
        cached = load(local_files_only=True)
        # Without its vocabulary file, a tokenizer still loads, and knows only its special tokens.
        if loader != "AutoTokenizer" or len(cached) > _MOST_SPECIAL_TOKENS:
            return cached
    try:
        return load()
    except Exception as error:  # transformers raises its own errors, the hub's, OSError and ValueError.
        raise ModelError(
            f"could not load the model {name}: {error}\nCheck its name and the network, or give the path of "
            "a folder that holds it. Its weights must be in safetensors format."
        ) from error
