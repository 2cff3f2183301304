from typing import Literal, Self

from pydantic import NonNegativeInt, field_validator, model_validator

from multifact.options import Options
from multifact.options.base import OptionGroup
from multifact.options.stages import Estimator
from multifact.text.languages import PAPER_LANGUAGES, is_english, normalise_language


class CheckOptions(OptionGroup):
    """What `validate` takes beyond the options of `score`."""

    only: Literal["given-facts", "end-to-end"] | None = None
    """Only judge the facts that people labelled, or only split and score the whole answers."""
    compare_estimators: tuple[Estimator, ...] = ()
    """More estimators to show beside the run's own, such as llm,npm."""
    translate_into: tuple[str, ...] = ()
    """Have the chat model translate the labelled English answers, and score those too: de,ko or all."""
    compare_translators: tuple[Literal["llm", "seq2seq"], ...] = ()
    """Also score the labelled answers in other languages through these translators: llm,seq2seq."""
    compare_references: tuple[str, ...] = ()
    """An edition or ensemble to compare with the others, such as ko or de,fr,es. Repeat it for each."""
    seed: NonNegativeInt = 0
    """The seed of the resampling that gives the intervals."""

    @field_validator("compare_estimators", "translate_into", "compare_translators", mode="before")
    @classmethod
    def _split_at_commas(cls, value: object) -> object:
        items = value if isinstance(value, list | tuple) else [value or ""]
        parts = (part.strip() for item in items for part in str(item).split(","))
        return tuple(dict.fromkeys(filter(None, parts)))

    @field_validator("compare_references", mode="before")
    @classmethod
    def _one_choice_as_list(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value or ()

    @field_validator("translate_into")
    @classmethod
    def _other_languages(cls, written: tuple[str, ...]) -> tuple[str, ...]:
        groups = (PAPER_LANGUAGES if name == "all" else [normalise_language(name)] for name in written)
        return tuple(dict.fromkeys(tag for group in groups for tag in group if not is_english(tag)))

    @model_validator(mode="after")
    def _comparisons_need_whole_answers(self) -> Self:
        if self.only == "given-facts" and (
            self.translate_into or self.compare_translators or self.compare_references
        ):
            raise ValueError("translations and references are compared end to end: drop --only given-facts")
        return self


class ValidationOptions(Options, CheckOptions):
    pass
