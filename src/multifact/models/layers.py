"""BERT and DeBERTa layers for inference, read straight from a checkpoint.

They give the results of the transformers library, as the tests check, in less time on a CPU: weights are
packed once, and DeBERTa's relative-position terms are computed once and cut to each batch's length.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from multifact.models.device import Compute
from multifact.models.hub import HubModel
from multifact.models.packing import ROW_STEP, Pack, packs

HEADS = 12
WIDTH = 768
LAYERS = 12
MAX_TOKENS = 512
MAX_PAIR_TOKENS = 256
_POSITION_BUCKETS = 256

Function = Callable[[Tensor], Tensor]


class Checkpoint:
    """A model's weights, mapped from disk: of a large vocabulary only the rows in use reach memory."""

    def __init__(self, model: HubModel, compute: Compute, norm_epsilon: float) -> None:
        self._file: Any = safe_open(model.file("model.safetensors"), "pt")
        self._norm_epsilon = norm_epsilon
        self.device, self.dtype = compute.torch_device, compute.dtype

    def mapped(self, name: str) -> Tensor:
        tensor: Tensor = self._file.get_tensor(name)
        return tensor

    def place(self, tensor: Tensor) -> Tensor:
        return tensor.to(self.device, self.dtype)

    def packs(self, sequences: Sequence[Tensor]) -> Iterator[Pack]:
        return packs([len(sequence) for sequence in sequences], self.device, self.dtype)

    def norm(self, name: str) -> Function:
        weight, bias = (self.place(self.mapped(f"{name}.{part}")) for part in ("weight", "bias"))
        return lambda states: functional.layer_norm(states, (WIDTH,), weight, bias, self._norm_epsilon)

    def linear(self, *names: str, gelu: bool = False) -> Function:
        """The named layers side by side, as one product."""
        weight, bias = (
            self.place(torch.cat([self.mapped(f"{name}.{part}") for name in names]))
            for part in ("weight", "bias")
        )
        if self.device.type == "cpu" and _has_packed_products(self.dtype):
            packed = torch.ops.mkldnn._reorder_linear_weight(weight, 1024)
            fused: tuple[str, list[float], str] = ("gelu", [], "none") if gelu else ("none", [], "")
            return lambda states: torch.ops.mkldnn._linear_pointwise(states, packed, bias, *fused)
        if gelu:
            return lambda states: functional.gelu(functional.linear(states, weight, bias))
        return lambda states: functional.linear(states, weight, bias)


def _has_packed_products(dtype: torch.dtype) -> bool:
    if not torch.cpu._is_avx2_supported() or not hasattr(torch.ops.mkldnn, "_linear_pointwise"):
        return False
    return dtype == torch.float32 or (dtype == torch.bfloat16 and torch.cpu._is_avx512_bf16_supported())


class Layer:
    """One transformer layer. With `relative` position embeddings it is DeBERTa's, without them BERT's."""

    def __init__(self, checkpoint: Checkpoint, name: str, relative: Tensor | None = None) -> None:
        suffix = "" if relative is None else "_proj"
        projections = [f"{name}.attention.self.{part}{suffix}" for part in ("query", "key", "value")]
        self._project = checkpoint.linear(*projections)
        self._merge = checkpoint.linear(f"{name}.attention.output.dense")
        self._attention_norm = checkpoint.norm(f"{name}.attention.output.LayerNorm")
        self._expand = checkpoint.linear(f"{name}.intermediate.dense", gelu=True)
        self._contract = checkpoint.linear(f"{name}.output.dense")
        self._output_norm = checkpoint.norm(f"{name}.output.LayerNorm")
        self._scale = (WIDTH // HEADS * (1 if relative is None else 3)) ** -0.5
        self._positions = None
        if relative is not None:
            terms = checkpoint.linear(*projections[:2])(relative) * self._scale
            queries, keys = terms.view(len(relative), 2, HEADS, -1).permute(1, 2, 3, 0)
            rows = _BUCKETS.to(terms.device)
            self._positions = torch.stack([queries[..., rows], keys[..., rows.flip(0)]]).contiguous()

    def __call__(self, states: Tensor, pack: Pack, *, first_only: bool = False) -> Tensor:
        """`first_only` computes just each sequence's first token."""
        projected = self._project(states)
        mixed = torch.zeros_like(states)
        for rows, padding in pack.groups:
            count, _, _, length = padding.shape
            query, key, value = projected[rows].view(count, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
            bias = (
                padding if self._positions is None else _relative_bias(query, key, self._positions, padding)
            )
            heads = functional.scaled_dot_product_attention(query, key, value, bias, scale=self._scale)
            mixed[rows].view(count, length, HEADS, -1).copy_(heads.transpose(1, 2))
        if first_only:
            firsts = pack.starts + [0] * (-len(pack.starts) % ROW_STEP)
            states, mixed = states[firsts], mixed[firsts]
        states = self._attention_norm(self._merge(mixed).add_(states))
        states = self._output_norm(self._contract(self._expand(states)).add_(states))
        return states[: len(pack.starts)] if first_only else states


def _bucket(distance: int) -> int:
    """DeBERTa's row for a distance: exact nearby, logarithmic further out."""
    near = _POSITION_BUCKETS // 2
    size = abs(distance)
    if size > near:
        size = math.ceil(math.log(size / near) / math.log((MAX_TOKENS - 1) / near) * (near - 1)) + near
    return _POSITION_BUCKETS + (size if distance > 0 else -size)


_BUCKETS = torch.tensor([_bucket(distance) for distance in range(1 - MAX_PAIR_TOKENS, MAX_PAIR_TOKENS)])


def _relative_bias(query: Tensor, key: Tensor, positions: Tensor, padding: Tensor) -> Tensor:
    batch, _, length, _ = query.shape
    span = 2 * length - 1
    queries, keys = positions[..., MAX_PAIR_TOKENS - length : MAX_PAIR_TOKENS + length - 1]

    def by_distance(content: Tensor, table: Tensor) -> Tensor:
        # Each token against every distance; a shifted view then picks its distance to each other token.
        scores = torch.bmm(content.transpose(0, 1).reshape(HEADS, batch * length, -1), table)
        strides = (length * span, batch * length * span, span - 1, 1)
        return scores.as_strided((batch, HEADS, length, length), strides, length - 1)

    to_position = by_distance(query, keys)
    from_position = by_distance(key, queries)
    return from_position.transpose(2, 3).contiguous().add_(to_position).add_(padding)
