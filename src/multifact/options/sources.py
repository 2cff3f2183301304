from multifact.options.base import OptionGroup


class SourceOptions(OptionGroup):
    reference_languages: str | None = None
    """Editions to check against: en, ko,es, native, all, euro, asian or all-but-en."""
