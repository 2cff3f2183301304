"""Each topic's prompt in each language. Every model gets the same ones, so that they can be compared."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from multifact.analysis.wording import language_name
from multifact.errors import InputError, ModelError, SourceError
from multifact.models.chat import ChatModel, ChatRequest, NoReply, Reply
from multifact.options.generation import GenerationOptions
from multifact.study.answer_files import Line
from multifact.study.languages import for_language
from multifact.study.sheet import Prompt, Wording, read_wordings
from multifact.study.templates import PLACEHOLDER, Sourced, read_templates
from multifact.study.topics import Topic
from multifact.text.languages import is_english
from multifact.text.replies import declines

Pair = tuple[str, str]
"""A title and a language."""
FindLinks = Callable[[list[str], list[str]], Mapping[Pair, str]]

_log = logging.getLogger(__name__)

_FROM_TITLE, _FROM_LINK, _FROM_MODEL = "title", "language link", "model:"
_NAME_REQUEST = (
    'The English Wikipedia has an article titled "{title}". How is the name of its subject usually written '
    "in {language}? Reply with that name alone, in the script of {language}, with no explanation."
)
_TEMPLATE_REQUEST = (
    "Translate the instruction below into {language}. Do not carry it out. Keep {placeholder} exactly as it "
    "is: a name will be put there. Reply with the translation alone.\n\n{text}"
)
_WRAPPING = ' \t*`"“”„«»「」'
_LONGEST_NAME = 150


class PromptPlan:
    """Starts from what is known without asking anyone: the options, the names file and earlier answers."""

    def __init__(
        self,
        topics: Sequence[Topic],
        languages: Sequence[str],
        options: GenerationOptions,
        earlier: Iterable[Line],
    ) -> None:
        self._options = options
        self._topics = {(topic.title, language): topic for language in languages for topic in topics}
        given = read_templates(options.template or ["biography"])
        self._original = given.get("en") or next(iter(given.values()))
        self._templates = {tag: found for tag in languages if (found := for_language(given, tag))}
        wordings = read_wordings(options.names, topics, languages) if options.names else {}
        self._own_templates = {pair: w.template for pair, w in wordings.items() if w.template}
        self._names = {pair: Sourced(pair[0], _FROM_TITLE) for pair in self._topics if is_english(pair[1])}
        for line in earlier:
            self._recall(line)
        self._names |= {pair: w.name for pair, w in wordings.items() if w.name}
        self._warn_of_unused_templates(wordings)

    def _recall(self, line: Line) -> None:
        """A model added later must be asked in the same words, whatever a lookup would say by then."""
        if str(origin := line["name_origin"]).startswith((_FROM_LINK, _FROM_MODEL)):
            self._names.setdefault((line["topic"], line["language"]), Sourced(line["name"], origin))
        if line["request"].get("translated_from") == self._original.text:
            template = Sourced(line["request"]["template"], line["prompt_origin"], self._original.text)
            self._templates.setdefault(line["language"], template)

    def _warn_of_unused_templates(self, wordings: Mapping[Pair, Wording]) -> None:
        differing = sum(
            template.text != self._templates[pair[1]].text.replace(PLACEHOLDER, name.text)
            for pair, (name, template) in wordings.items()
            if name and template and pair[1] in self._templates
        )
        if differing and self._options.template:
            _log.warning("%d prompts come from %s and not from the template", differing, self._options.names)

    @property
    def unnamed(self) -> list[Pair]:
        """Those whose name is still to be looked up."""
        if self._options.local_names == "none":
            return []
        return [pair for pair in self._topics if pair not in self._names]

    @property
    def untranslated(self) -> list[str]:
        """The languages that still need a template."""
        needed = dict.fromkeys(pair[1] for pair in self._topics if pair not in self._own_templates)
        return [language for language in needed if language not in self._templates]

    def prompts(self) -> list[Prompt]:
        """By language, then topic. A name that is not known is the title."""
        return [
            Prompt(
                topic,
                language,
                self._names.get((title, language)) or Sourced(title, _FROM_TITLE),
                self._own_templates.get((title, language)) or self._templates.get(language, self._original),
            )
            for (title, language), topic in self._topics.items()
        ]

    def complete(self, find_links: FindLinks, namer: ChatModel | None) -> None:
        """Look up and ask for what is missing."""
        if self.unnamed and self._options.local_names in ("auto", "links"):
            self._follow_links(find_links)
        if self.unnamed and self._options.local_names in ("auto", "model"):
            self._ask_for_names(namer)
        if self.untranslated:
            self._translate_template(namer)
        origins = Counter(prompt.name.origin for prompt in self.prompts())
        _log.info("Names: %s", ", ".join(f"{count} from {origin}" for origin, count in origins.items()))

    def _follow_links(self, find_links: FindLinks) -> None:
        pairs = self.unnamed
        titles, languages = (list(dict.fromkeys(column)) for column in zip(*pairs, strict=True))
        try:
            found = find_links(titles, languages)
        except SourceError as error:
            raise SourceError(
                f"{error}\nIt was asked for local names. Give them as --names, or pass --local-names model."
            ) from error
        self._names |= {pair: Sourced(found[pair], _FROM_LINK) for pair in pairs if pair in found}

    def _ask_for_names(self, namer: ChatModel | None) -> None:
        pairs = self.unnamed
        remedy = "Give the names as --names, or pass --local-names links to leave such topics their titles."
        prompts = {
            f"the {tag} name of {title!r}": _NAME_REQUEST.format(title=title, language=language_name(tag))
            for title, tag in pairs
        }
        self._names |= zip(pairs, _ask(namer, prompts, _read_name, remedy), strict=True)

    def _translate_template(self, namer: ChatModel | None) -> None:
        languages, text = self.untranslated, self._original.text
        remedy = f"Give it as --template '{languages[0]}=TEXT WITH {PLACEHOLDER}'."
        request = partial(_TEMPLATE_REQUEST.format, placeholder=PLACEHOLDER, text=text)
        prompts = {f"the {tag} template": request(language=language_name(tag)) for tag in languages}
        templates = _ask(namer, prompts, partial(_read_template, original=text), remedy)
        for language, template in zip(languages, templates, strict=True):
            self._templates[language] = template._replace(translated_from=text)
            _log.warning("the %s template is model-translated: %r", language, template.text)


def _ask(
    namer: ChatModel | None, prompts: Mapping[str, str], read: Callable[[str], str | None], remedy: str
) -> list[Sourced]:
    """`prompts` are keyed by what they ask for. One failure stops all, before any answer is paid for."""
    more = f" and {len(prompts) - 1} more" if len(prompts) > 1 else ""
    if namer is None:
        raise InputError(f"no chat model was given to ask for {next(iter(prompts))}{more}. {remedy}")

    def read_reply(_: ChatRequest, reply: Reply) -> str | None:
        return None if declines(reply.text) else read(reply.text.strip(_WRAPPING))

    _log.info("Asking %s for %s%s", namer.signature, next(iter(prompts)), more)
    replies = namer.ask_and_read([ChatRequest(text, temperature=0) for text in prompts.values()], read_reply)
    texts = []
    for wanted, reply in zip(prompts, replies, strict=True):
        if isinstance(reply, NoReply):
            raise ModelError(f"could not get {wanted}: {reply.reason}\n{remedy}")
        texts.append(Sourced(reply, _FROM_MODEL + namer.signature))
    return texts


def _read_name(text: str) -> str | None:
    # A remaining quote, colon or emphasis marks a sentence about the name.
    is_bare = len(text) <= _LONGEST_NAME and not re.search(r'[\n"“”]|\*\*|\bis:', text)
    return text.rstrip("。") if text and is_bare else None


def _read_template(text: str, original: str) -> str | None:
    keeps_form = text.count("\n") <= original.count("\n")
    return text if keeps_form and PLACEHOLDER in text else None
