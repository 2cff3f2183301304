import datetime
import os
from typing import Literal

from pydantic import Field, field_validator

from multifact.options.base import OptionGroup

WIKIPEDIA_URL = "https://{lang}.wikipedia.org/w/api.php"


class ConnectionOptions(OptionGroup):
    contact: str | None = Field(default_factory=lambda: os.environ.get("MULTIFACT_CONTACT") or None)
    """Your email address or web page, which Wikimedia asks of every client. Or set MULTIFACT_CONTACT."""
    wikipedia_url: str = Field(
        default_factory=lambda: os.environ.get("MULTIFACT_WIKIPEDIA_URL") or WIKIPEDIA_URL
    )
    """The Action API's address, with {lang} for the edition. Or set MULTIFACT_WIKIPEDIA_URL."""


class SourceOptions(ConnectionOptions):
    reference_languages: str | None = None
    """Editions to check against: en, ko,es, native, all, euro, asian or all-but-en."""
    as_of: str | None = None
    """Use Wikipedia as it stood at the end of this day (2024-01-31), or at this ISO time."""
    search: bool = False
    """Search Wikipedia for a topic that is no title, and record the article chosen."""
    refresh_wikipedia: bool = False
    """Fetch articles again. Otherwise each stays as it was when first fetched."""
    chinese_variant: Literal["zh-hans", "zh-hant", "zh-cn", "zh-tw", "zh-hk"] = "zh-hans"
    """The script in which Chinese Wikipedia is read."""

    @field_validator("reference_languages", mode="before")
    @classmethod
    def _join_list(cls, value: object) -> object:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else value

    @field_validator("as_of", mode="before")
    @classmethod
    def _to_utc_timestamp(cls, value: object) -> str | None:
        if value is None:
            return None
        written = str(value).strip()
        try:
            moment = datetime.datetime.fromisoformat(written if ":" in written else f"{written}T23:59:59")
        except ValueError:
            raise ValueError(f"{written!r} is no date: write it as 2024-01-31") from None
        return f"{moment.astimezone(datetime.UTC) if moment.tzinfo else moment:%Y-%m-%dT%H:%M:%SZ}"
