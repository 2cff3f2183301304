"""A store for model outputs that are slow to make."""

from collections.abc import Callable

from safetensors.torch import load_file, save_file
from torch import Tensor

from multifact.cache import cache_folder


def stored(name: str, compute: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    """The tensors under `name`, which must cover all that shapes them, computed at most once."""
    path = cache_folder() / "training" / f"{name}.safetensors"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(compute(), path)
    return load_file(path)
