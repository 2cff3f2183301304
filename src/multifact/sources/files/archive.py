"""What the files that are read in place have in common: one edition, looked up by title."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from multifact.records import Article
from multifact.sources.pages import NoArticleError, Page, prose_of
from multifact.sources.protocol import Found, Request
from multifact.sources.titles import capitalised, clean_title, listed


class Archive(ABC):
    def __init__(self, signature: str, edition: str | None) -> None:
        self.signature = signature
        self.edition = edition
        self.editions = (edition,) if edition else ()

    @abstractmethod
    def spellings(self, topic: str) -> list[str]:
        """The titles that differ from the topic at most in case, underscores or Unicode form."""

    @abstractmethod
    def page(self, title: str) -> Page:
        """The page of a title that exists, after any redirects."""

    @abstractmethod
    def pages(self) -> Iterator[Page]: ...

    @abstractmethod
    def size(self, edition: str) -> int | None: ...

    @abstractmethod
    def titles_around(self, topic: str) -> Sequence[str]: ...

    @abstractmethod
    def close(self) -> None: ...

    def prepare(self, requests: Sequence[Request]) -> None:  # noqa: B027
        """Nothing is slow here."""

    def find(self, request: Request) -> Found:
        if self.edition and self.edition not in request.editions:
            return Found()
        titles, written = self.spellings(request.topic), clean_title(request.topic)
        exact = [title for title in (written, capitalised(written)) if title in titles]
        pages = {page.title: page for page in map(self.page, exact[:1] or titles)}
        if len(pages) != 1:
            return Found(why_not=f'"{request.topic}" could be any of {listed(pages)}' if pages else None)
        (page,) = pages.values()
        try:
            text = prose_of(page)
        except NoArticleError as error:
            return Found(why_not=str(error))
        article = Article(title=page.title, text=text, lang=page.lang, revision=page.revision, url=page.url)
        return Found((article,), entity=page.title if self.edition == "en" else None)
