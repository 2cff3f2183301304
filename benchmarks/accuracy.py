"""The local preset against human labels, cross-validated by topic: python -m benchmarks.accuracy

Each fact is judged by a calibration that was fitted without its topic. The splitter and the aligner saw none
of these topics. With --save, each language's bias is written to the file that ships with the package.
"""

import argparse
import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations
from statistics import fmean

from multifact import fitted
from multifact.analysis.agreement import JudgedFact, ScorePair, fact_agreement, score_agreement
from multifact.analysis.intervals import estimate_mean
from multifact.stages.verify.check import Check
from multifact.stages.verify.weighing import Judge, weigh
from training.common import FOREIGN_LANGUAGES
from training.corpus import Corpus, Example, SplitAnswer, examples, load_corpus
from training.fit_verifier import english_judge, fit, fold_of, topic_of
from training.labelled import HELD_OUT_PAIRS, MODELS, facts_of, korean_answers, minimal_pairs

FOLDS = 5


def weigh_all(checks: Iterable[Check], judges: dict[bool, Judge]) -> None:
    checks = list(checks)
    for english, judge in judges.items():
        if group := [check for check in checks if check.in_english == english]:
            weigh(group, judge)


def cross_validate(corpus: Corpus, checks: list[Check]) -> None:
    # Fitting overwrites the checks' logits, but never their probabilities.
    for fold in range(FOLDS):
        judges = fit(corpus, lambda topic, fold=fold: fold_of(topic, FOLDS) != fold)
        weigh_all((check for check in checks if fold_of(topic_of(check), FOLDS) == fold), judges)


def accepted(checks: Iterable[Check]) -> float:
    return fmean(check.verdict == "supported" for check in checks)


def on_facts(found: Iterable[Example]) -> dict:
    return fact_agreement(
        JudgedFact(topic_of(e.check), e.supported, e.check.verdict == "supported", e.check.probability)
        for e in found
    )


def on_answers(answers: Iterable[SplitAnswer]) -> dict:
    return score_agreement(
        ScorePair(
            a.labelled.document.topic,
            a.labelled.human_score,
            accepted(a.checks),
            len(a.labelled.facts),
            len(a.checks),
        )
        for a in answers
        if a.checks
    )


def on_pairs(pairs: list[Example]) -> tuple[float, float]:
    return accepted(e.check for e in pairs if e.supported), accepted(
        e.check for e in pairs if not e.supported
    )


def show(label: str, figures: dict, *names: str) -> None:
    cells = (
        f"{n} {figures[n].value:.3f} [{figures[n].interval[0]:.3f}, {figures[n].interval[1]:.3f}]"
        for n in names
    )
    print(f"{label:13}", "; ".join(cells), flush=True)


def show_english(corpus: Corpus) -> None:
    for model in (*MODELS, "pooled"):
        facts = [e for e in corpus.facts if e.check.in_english and model in (e.group, "pooled")]
        show(model, on_facts(facts), "f1_not_supported", "balanced_accuracy", "calibration_error")
        ours = [answer for answer in corpus.answers if model in (answer.labelled.model, "pooled")]
        show("", on_answers(ours), "correlation", "mean_error", "mean_absolute_error", "fact_ratio")


def show_languages(corpus: Corpus, pairs: list[Example]) -> dict[str, dict]:
    english = {
        a.labelled.document.topic: a
        for a in corpus.translated_answers
        if a.labelled.document.language == "en"
    }
    show("en", on_answers(english.values()), "correlation", "mean_error")
    measured = {}
    for language in FOREIGN_LANGUAGES:
        facts = on_facts(e for e in corpus.facts if e.check.claim.document.language == language)
        answers = {
            a.labelled.document.topic: a
            for a in corpus.translated_answers
            if a.labelled.document.language == language
        }
        scores = on_answers(answers.values())
        ratio = sum(len(a.checks) for a in answers.values()) / sum(len(a.checks) for a in english.values())
        bias = estimate_mean(
            (t, accepted(a.checks) - accepted(english[t].checks)) for t, a in answers.items() if a.checks
        )
        true, twins = on_pairs([e for e in pairs if e.check.claim.document.language == language])
        show(language, facts, "balanced_accuracy", "recall_supported", "recall_not_supported")
        show("", scores, "correlation", "mean_error")
        low, high = bias.interval
        print(f"{'':13} bias {bias.mean:+.3f} [{low:+.3f}, {high:+.3f}]; facts {ratio:.2f}")
        print(f"{'':13} pairs: {true:.3f} of the true facts accepted, {twins:.3f} of the twins")
        targets = (
            facts["balanced_accuracy"].value >= 0.78,
            min(facts["recall_supported"].value, facts["recall_not_supported"].value) >= 0.70,
            scores["correlation"].value >= 0.86,
            abs(scores["mean_error"].value) <= 0.04,
            0.75 <= ratio <= 1.33,
            true >= 0.80 and twins <= 0.15,
        )
        interval = [round(low, 4), round(high, 4)]
        measured[language] = {
            "bias": round(bias.mean, 4),
            "interval": interval,
            "meets_targets": all(targets),
        }
    return measured


def show_model_gaps(corpus: Corpus) -> None:
    errors = {}
    for model in MODELS:
        judge = english_judge(corpus, lambda example, model=model: example.group != model)
        own = [answer for answer in corpus.answers if answer.labelled.model == model]
        weigh([check for answer in own for check in answer.checks], judge)
        errors[model] = on_answers(own)["mean_error"].value
    for first, second in combinations(MODELS, 2):
        error = abs(errors[first] - errors[second])
        print(f"gap {first} to {second}, each left out of the fit: off by {error:.3f}")


def show_pairs(pairs: list[Example], judge: Judge) -> None:
    """Alone, and as the one planted error among an answer's true facts."""
    english = [example for example in pairs if example.check.in_english]
    for kind in (*sorted({example.group for example in english}), "all"):
        true, twins = on_pairs([example for example in english if kind in (example.group, "all")])
        print(f"pairs, {kind}: {true:.3f} of the true facts accepted, {twins:.3f} of the twins")
    planted = []
    for twin in (example.check for example in english if not example.supported):
        company = [e.check for e in english if e.supported and e.check.article == twin.article]
        answer = [
            replace(check, claim=replace(check.claim, document=twin.claim.document))
            for check in (twin, *company)
        ]
        weigh(answer, judge)
        planted.append(answer[0])
    print(f"pairs, a twin among true facts: {accepted(planted):.3f} accepted")


def held_out_pairs() -> list[Example]:
    facts = [
        fact for language in ("en", *FOREIGN_LANGUAGES) for fact in minimal_pairs(HELD_OUT_PAIRS, language)
    ]
    return examples(sorted(facts, key=lambda fact: fact.claim.document.topic))


def measure(corpus: Corpus, pairs: list[Example], korean: list[Example]) -> dict:
    judges = fit(corpus)
    weigh_all((example.check for example in pairs + korean), judges)
    show_pairs(pairs, judges[True])
    show("Korean labels", on_facts(korean), "balanced_accuracy", "recall_supported", "recall_not_supported")
    split_checks = [check for answer in corpus.answers + corpus.translated_answers for check in answer.checks]
    cross_validate(corpus, [example.check for example in corpus.facts] + split_checks)
    show_english(corpus)
    languages = show_languages(corpus, pairs)
    show_model_gaps(corpus)
    return languages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", action="store_true", help="write each language's bias into the package")
    save = parser.parse_args().save
    languages = measure(load_corpus(), held_out_pairs(), examples(facts_of(korean_answers())))
    if save:
        (fitted.FOLDER / "language-bias.json").write_text(
            json.dumps({"languages": languages}, indent=2) + "\n"
        )


if __name__ == "__main__":
    main()
