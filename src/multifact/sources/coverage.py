"""Which topics each edition has, and at what length, before anything is scored."""

import statistics
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from multifact.errors import SourceError
from multifact.sources.library import Library
from multifact.sources.protocol import Lookup
from multifact.text.languages import UNDETERMINED


class EditionCoverage(NamedTuple):
    edition: str
    size: int | None
    """Articles in the whole edition, as far as the sources hold it."""
    lengths: dict[str, int]
    """English words by topic, for the topics that it has."""

    @property
    def median_length(self) -> int | None:
        return round(statistics.median(self.lengths.values())) if self.lengths else None


def look_up_all(library: Library, topics: Sequence[str]) -> dict[str, Lookup]:
    """Raises SourceError if any fails, so that a fault never passes for a missing article."""
    library.prepare([(topic, UNDETERMINED) for topic in topics])
    lookups = {topic: library.look_up(topic, UNDETERMINED) for topic in topics}
    if failed := [lookup for lookup in lookups.values() if lookup.status == "failed"]:
        raise SourceError(f"{len(failed)} of {len(topics)} topics could not be looked up: {failed[0].reason}")
    return lookups


def coverage_by_edition(library: Library, lookups: Mapping[str, Lookup]) -> list[EditionCoverage]:
    lengths: dict[str, dict[str, int]] = {edition: {} for edition in library.editions}
    for topic, lookup in lookups.items():
        for reference in lookup.references:
            lengths.setdefault(reference.language, {})[topic] = reference.length
    return [EditionCoverage(edition, library.size(edition), own) for edition, own in lengths.items()]
