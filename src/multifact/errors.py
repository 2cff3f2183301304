"""Everything that multifact raises on purpose."""


class MultifactError(Exception):
    """The base class. The message says what happened and what to change."""


class InputError(MultifactError, ValueError):
    """A file, record or option that cannot be used. The command exits with 2."""


class ModelError(MultifactError):
    """A model or server that no answer could get past, such as a bad key. The run stops, its work kept."""


class SourceError(MultifactError):
    """A source that could not be reached or read, which is not the same as one that lacks an article."""


class StorageError(MultifactError):
    """A cache, database or run folder that cannot be read or written."""
