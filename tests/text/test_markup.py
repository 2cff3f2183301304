import pytest

from multifact.text.markup import prose_sentences


def texts(answer, language="en"):
    return [sentence.text for sentence in prose_sentences(answer, language)]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("# Life\n\nShe was a chemist.", ["She was a chemist."]),
        ("**Early life**\nShe was **born** in _Warsaw_.", ["She was born in Warsaw."]),
        ("Early Life and Education\nShe studied in Paris.", ["She studied in Paris."]),
        ("- **Born:** 1867\n- Died: 1934", ["Born: 1867", "Died: 1934"]),
        ("She won twice [1][2]. She taught[3, 4].", ["She won twice.", "She taught."]),
        ("She joined [the Sorbonne](https://example.org/s).", ["She joined the Sorbonne."]),
        ("She was a chemist", ["She was a chemist"]),
        ("She was a cook. She won\n\nShe left.", ["She was a cook.", "She won", "She left."]),
        ("He died in 1930. His works:\n1. Ulysses", ["He died in 1930.", "Ulysses"]),
        ("| Field | Value |\n|---|---|\n| Born | 1867 |", ["Born : 1867"]),
        ("She coded.\n```\nprint(1)\n```\nShe left.", ["She coded.", "She left."]),
        ("```markdown\nShe was a chemist.\n```", ["She was a chemist."]),
        ("She taught.\n\nReferences:\n1. A Life of Curie, 1995.", ["She taught."]),
        ("---\n***\n", []),
    ],
)
def test_prose_is_found_among_markup(answer, expected):
    assert texts(answer) == expected


def test_a_list_item_knows_its_heading():
    [prize] = prose_sentences("Awards:\n* Nobel Prize", "en")
    assert (prize.lead_in, prize.span) == ("Awards", (10, 21))


def test_positions_point_into_the_answer():
    answer = "😀 **She** won [1] the *prize*."
    [sentence] = prose_sentences(answer, "en")
    assert "".join(answer[position] for position in sentence.positions) == sentence.text
