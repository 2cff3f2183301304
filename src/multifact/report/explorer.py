"""The explorer's data: an index that the page reads when it opens, and blocks that it reads on demand."""

import base64
import gzip
import itertools
import json
from collections.abc import Iterator
from typing import Any, get_args

from multifact.analysis.grouping import field_of
from multifact.analysis.measures import is_refusal
from multifact.analysis.wording import language_name
from multifact.records import Evidence, Fact, Result, Verdict
from multifact.report.contents import Contents

_ANSWERS_PER_BLOCK, _PASSAGES_PER_BLOCK = 20, 2000
_PLAIN_UP_TO = 8_000_000
"""Characters of data. A smaller page stays text that can be searched and compared; a larger is compressed."""
_VERDICTS = get_args(Verdict)


class Explorer:
    def __init__(self) -> None:
        self._answers: list[str] = []
        self._passages: dict[tuple[str, str, int | str | None, str], int] = {}

    def take(self, result: Result) -> Result:
        """Keep what the page shows of a result, and give it back without the evidence, its bulk."""
        details = {
            "id": result.id,
            "reason": result.reason,
            "text": result.text,
            "original": None if result.output == result.text else result.output,
            "references": [reference.model_dump(exclude_none=True) for reference in result.references],
            "facts": [self._fact(fact) for fact in result.facts],
        }
        self._answers.append(_json(details))
        facts = tuple(fact.model_copy(update={"evidence": ()}) for fact in result.facts)
        return result.model_copy(update={"facts": facts, "output": ""})

    def _fact(self, fact: Fact) -> list[Any]:
        probability = None if fact.probability is None else round(fact.probability, 3)
        evidence = [[self._passage(evidence), evidence.verdict] for evidence in fact.evidence]
        return [fact.text, fact.span, _VERDICTS.index(fact.verdict), probability, evidence, fact.reason]

    def _passage(self, evidence: Evidence) -> int:
        passage = evidence.title, evidence.language, evidence.revision, evidence.text
        return self._passages.setdefault(passage, len(self._passages))

    def blocks(self, contents: Contents) -> Iterator[tuple[str, str, str]]:
        """The id, media type and text of each data element. `contents` has the results in the order taken."""
        yield "data-index", "application/json", _json(self._index(contents))
        passages = [_json(passage) for passage in self._passages]
        is_plain = sum(map(len, itertools.chain(self._answers, passages))) <= _PLAIN_UP_TO
        for kind, items, size in (
            ("answers", self._answers, _ANSWERS_PER_BLOCK),
            ("passages", passages, _PASSAGES_PER_BLOCK),
        ):
            for start in range(0, len(items), size):
                name, text = f"data-{kind}-{start // size}", f"[{','.join(items[start : start + size])}]"
                if is_plain:
                    yield name, "application/json", text
                else:
                    yield (
                        name,
                        "application/gzip",
                        base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode(),
                    )

    def _index(self, contents: Contents) -> dict[str, Any]:
        editions = {reference.language for result in contents.results for reference in result.references}
        editions |= {language for _, language, _, _ in self._passages}
        return {
            "blockSizes": {"answers": _ANSWERS_PER_BLOCK, "passages": _PASSAGES_PER_BLOCK},
            "verdicts": _VERDICTS,
            "models": contents.models,
            "languages": contents.languages,
            "languageNames": [[tag, language_name(tag)] for tag in sorted({*contents.languages, *editions})],
            "fields": contents.fields,
            "answers": [
                {
                    **result.model_dump(include={"topic", "model", "language", "status", "flags", "score"}),
                    "refused": is_refusal(result),
                    "counts": [
                        sum(fact.verdict == verdict for fact in result.facts) for verdict in _VERDICTS
                    ],
                    "fields": [field_of(result, field) for field in contents.fields],
                }
                for result in contents.results
            ],
        }


def _json(value: Any) -> str:
    """With no < left in it, no text can end the element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
