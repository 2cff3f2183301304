"""What every reader of files yields, and the source database keeps."""

from typing import NamedTuple

from multifact.errors import InputError
from multifact.limits import MAX_ARTICLE_CHARACTERS


class Page(NamedTuple):
    """A tuple, not an Article, because millions pass through an import."""

    title: str
    text: str
    lang: str | None = None
    entity: str | None = None
    aliases: tuple[str, ...] = ()
    revision: int | str | None = None
    url: str | None = None
    searched_for: tuple[str, ...] = ()
    """Topics that are no title, for which a search chose this page."""
    is_wikitext: bool = False
    """Wikitext is turned into prose when it is looked up, which few of a dump's pages ever are."""
    redirect: str | None = None
    """The page that this title stands for, with `#section` if it points into one."""


class CutOffError(InputError):
    """A file stops early. The pages yielded before this are whole."""


def check_size(size: int, where: str) -> None:
    if size > MAX_ARTICLE_CHARACTERS:
        raise InputError(
            f"{where}: the article is longer than the limit of {MAX_ARTICLE_CHARACTERS:,} characters"
        )
