"""Rebuild length-ratios.json: English words per unit of text, from Shafayat et al.'s translations.

Run as `python -m training.length_ratios`.
"""

import json
import statistics
from pathlib import Path

from multifact.sources.length import count_units
from multifact.text.languages import PAPER_LANGUAGES
from training.common import DATA, read_lines

OUT = Path(__file__).parents[1] / "src/multifact/data/length-ratios.json"
MIN_UNITS = 50


def ratios_in(language: str) -> list[float]:
    answers = [
        answer
        for path in sorted(DATA.glob(f"leaders/answers/*.{language}.jsonl"))
        for answer in read_lines(path)
    ]
    return [
        len(answer["translation"].split()) / units
        for answer in answers
        if (units := count_units(answer["output"])) >= MIN_UNITS
    ]


def main() -> None:
    fitted = {}
    for language in PAPER_LANGUAGES[1:]:
        ratios = ratios_in(language)
        # The median, since some translations stop short.
        fitted[language] = round(statistics.median(ratios), 3)
        error = statistics.median(abs(fitted[language] / ratio - 1) for ratio in ratios)
        print(f"{language}: {fitted[language]} from {len(ratios)} texts, median error {error:.1%}")
    OUT.write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
