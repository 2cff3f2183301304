"""The fitted values that ship with the package. The scripts in `training/` rebuild them."""

import functools
import hashlib
from pathlib import Path

FOLDER = Path(__file__).parent / "data"
SPLITTER = FOLDER / "splitter.safetensors"
ALIGNER = FOLDER / "aligner.safetensors"
VERIFIER = FOLDER / "verifier.safetensors"


@functools.cache
def digest(path: Path) -> str:
    """Names the file's content in a signature."""
    return hashlib.sha256(path.read_bytes()).hexdigest()[:8]
