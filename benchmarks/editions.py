"""English answers on the leaders with English articles, against each edition and against their ensemble."""

import argparse
import statistics
from typing import Any

import multifact
from multifact.analysis.references import compare_choices
from multifact.records import Result
from training.common import DATA, read_lines

CHOICES = {
    "English": "en",
    "Korean": "ko",
    "Spanish": "es",
    "Simple English": "simple",
    "Korean, Spanish and Simple": "ko,es,simple",
    "all four": "en,ko,es,simple",
}
NO_MODELS = {"screener": "none", "splitter": "sentences", "estimator": "overlap"}


def filed_under_the_next(articles: list[dict[str, Any]], leaders: list[str]) -> list[dict[str, Any]]:
    """Each keeps its title and text, so that only the link to the topic is wrong."""
    following = dict(zip(leaders, leaders[1:] + leaders[:1], strict=True))
    return [article | {"entity": following[article["entity"]]} for article in articles]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["gpt-4"], choices=["gpt-4", "gpt-3.5"])
    parser.add_argument("--no-models", action="store_true", help="whole sentences and word overlap")
    arguments = parser.parse_args()
    articles = read_lines(DATA / "leaders/articles.jsonl")
    leaders = [article["entity"] for article in articles if article["lang"] == "en"]
    articles = [article for article in articles if article["entity"] in leaders]
    files = [DATA / f"leaders/answers/{model}.en.jsonl" for model in arguments.models]
    answers = [answer for file in files for answer in read_lines(file) if answer["topic"] in leaders]

    def score(source: list[dict[str, Any]], editions: str) -> list[Result]:
        stages = NO_MODELS if arguments.no_models else {}
        return list(multifact.score(answers, source, reference_languages=editions, **stages).results)

    results = {name: score(articles, editions) for name, editions in CHOICES.items()}
    wrong = results["another leader's four"] = score(
        filed_under_the_next(articles, leaders), CHOICES["all four"]
    )
    for own, other in zip(results["English"], wrong, strict=True):
        assert own.references[0].title not in {reference.title for reference in other.references}
    english = results["English"]
    print("| reference | leaders | mean words | facts | supported | score | English score minus this |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    for name, choice in compare_choices(results, [result.score for result in english]).items():
        scored = [result for result in results[name] if result.score is not None]
        print(
            f"| {name} | {choice.error.n_topics} | {choice.mean_length:,.0f} "
            f"| {sum(r.n_facts for r in scored)} | {sum(r.n_supported for r in scored)} "
            f"| {statistics.fmean(r.score for r in scored):.3f} | {choice.error.mean:+.3f} |"
        )


if __name__ == "__main__":
    main()
