"""English answers on the leaders with English articles, against each edition and against their ensemble."""

import argparse
from statistics import fmean
from typing import Any

import multifact
from multifact.records import Fact, Result
from training.common import DATA, read_lines

ALL_FOUR = ("en", "ko", "es", "simple")
CHOICES = {
    "English": ("en",),
    "Korean": ("ko",),
    "Spanish": ("es",),
    "Simple English": ("simple",),
    "Korean, Spanish and Simple": ("ko", "es", "simple"),
    "all four": ALL_FOUR,
}


def filed_under_the_next(articles: list[dict[str, Any]], leaders: list[str]) -> list[dict[str, Any]]:
    """Each keeps its title and text, so that only the link to the topic is wrong."""
    following = dict(zip(leaders, leaders[1:] + leaders[:1], strict=True))
    return [article | {"entity": following[article["entity"]]} for article in articles]


def upheld(fact: Fact, editions: tuple[str, ...]) -> bool:
    """Editions are judged one by one, so the ensemble's run holds the verdicts of all its parts."""
    return any((e.verdict or fact.verdict) == "supported" for e in fact.evidence if e.language in editions)


def print_row(name: str, results: list[Result], editions: tuple[str, ...]) -> None:
    def share(result: Result, chosen: tuple[str, ...]) -> float:
        return sum(upheld(fact, chosen) for fact in result.facts) / result.n_facts

    lengths = [sum(a.length for a in result.references if a.language in editions) for result in results]
    covered = [result for result, length in zip(results, lengths, strict=True) if length and result.n_facts]
    facts = [fact for result in covered for fact in result.facts]
    print(
        f"| {name} | {len({result.topic for result in covered})} | {fmean(filter(None, lengths)):,.0f} "
        f"| {len(facts)} | {sum(upheld(fact, editions) for fact in facts)} "
        f"| {fmean(share(result, editions) for result in covered):.3f} "
        f"| {fmean(share(result, ('en',)) for result in covered):.3f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["gpt-4"], choices=["gpt-4", "gpt-3.5"])
    arguments = parser.parse_args()
    articles = read_lines(DATA / "leaders/articles.jsonl")
    leaders = [article["entity"] for article in articles if article["lang"] == "en"]
    articles = [article for article in articles if article["entity"] in leaders]
    files = [DATA / f"leaders/answers/{model}.en.jsonl" for model in arguments.models]
    answers = [answer for file in files for answer in read_lines(file) if answer["topic"] in leaders]

    def score(source: list[dict[str, Any]]) -> list[Result]:
        run = multifact.score(answers, source, reference_languages=",".join(ALL_FOUR))
        return list(run.results)

    own = score(articles)
    assert all(r.n_supported == sum(upheld(fact, ALL_FOUR) for fact in r.facts) for r in own)
    print("| reference | leaders | mean words | facts | supported | score | by English alone |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    for name, editions in CHOICES.items():
        print_row(name, own, editions)
    wrong = score(filed_under_the_next(articles, leaders))
    for right, other in zip(own, wrong, strict=True):
        assert right.references[0].title not in {reference.title for reference in other.references}
    print_row("another leader's four", wrong, ALL_FOUR)


if __name__ == "__main__":
    main()
