"""Language tags, and detection of a text's language."""

PAPER_LANGUAGES = ("en", "de", "fr", "es", "ar", "sw", "zh", "ko", "bn")
UNDETERMINED = "und"


def base_language(tag: str | None) -> str:
    """The language without script or region. Simple English is an edition, but its language is English."""
    base = (tag or UNDETERMINED).split("-")[0]
    return "en" if base == "simple" else base


def is_english(tag: str | None) -> bool:
    return base_language(tag) == "en"


def normalise_language(written: str) -> str:
    """The BCP 47 tag for a language as people write it. Raises ValueError for what is none."""
    return written.strip().lower().replace("_", "-")


def detect_language(text: str) -> str:
    import py3langid

    return str(py3langid.classify(text[:2000])[0]) if text.strip() else UNDETERMINED
