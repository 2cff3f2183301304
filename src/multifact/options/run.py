from typing import Literal

from multifact.options.base import OptionGroup


class RunOptions(OptionGroup):
    executor: Literal["local", "ray"] = "local"
    """Run in this process, or on Ray."""
