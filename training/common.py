"""What the training scripts share: the data's place, and a store for model outputs that are slow to make."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor

from multifact.cache import cache_folder
from multifact.records import Article

DATA = Path(os.environ.get("MULTIFACT_DATA", "../shared/data"))
FOREIGN_LANGUAGES = ("de", "fr", "es", "ar", "sw", "zh", "ko", "bn")


def read_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def read_articles(path: Path, language: str = "en") -> dict[str, Article]:
    rows = [row for row in read_lines(path) if row["lang"] == language]
    return {row["title"]: Article(title=row["title"], text=row["text"], lang=language) for row in rows}


def stored(name: str, compute: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
    """The tensors under `name`, which must cover all that shapes them, computed at most once."""
    path = cache_folder() / "training" / f"{name}.safetensors"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        save_file(compute(), path)
    return load_file(path)
