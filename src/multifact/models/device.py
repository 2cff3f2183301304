"""Where local models run, and in what precision."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from multifact.errors import InputError

if TYPE_CHECKING:
    import torch

Precision = Literal["auto", "float32", "bfloat16", "float16"]


@dataclass(frozen=True)
class Compute:
    """The user's choice, which is resolved against the machine only when a model needs it."""

    device: str = "auto"
    precision: Precision = "auto"

    @functools.cached_property
    def torch_device(self) -> "torch.device":
        import torch

        if self.device == "auto":
            return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        try:
            return torch.empty(0, device=self.device).device
        except (RuntimeError, AssertionError) as error:
            raise InputError(f"--device {self.device} cannot be used here: {error}") from error

    @functools.cached_property
    def resolved_precision(self) -> str:
        if self.precision != "auto":
            return self.precision
        import torch

        if self.torch_device.type == "cuda":
            return "bfloat16" if torch.cuda.is_bf16_supported(including_emulation=False) else "float32"
        # Emulated bfloat16 is slower than float32.
        native = self.torch_device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
        return "bfloat16" if native else "float32"

    @property
    def dtype(self) -> "torch.dtype":
        """The type of activations."""
        import torch

        return {"bfloat16": torch.bfloat16, "float16": torch.float16}.get(
            self.resolved_precision, torch.float32
        )
