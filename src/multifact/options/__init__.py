"""Every option of `score` and `validate`. A field is a Python keyword and, with dashes, a flag."""

from multifact.options.chat import ChatOptions
from multifact.options.run import RunOptions
from multifact.options.sources import SourceOptions
from multifact.options.stages import StageOptions

__all__ = ["ChatOptions", "Options", "RunOptions", "SourceOptions", "StageOptions"]


class Options(RunOptions, ChatOptions, SourceOptions, StageOptions):
    pass
