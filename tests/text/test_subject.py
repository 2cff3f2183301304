import pytest

from multifact.text.subject import Subject


@pytest.mark.parametrize(
    ("language", "name", "fact", "expected"),
    [
        ("en", "Marie Curie", "She won.", "Marie Curie won."),
        ("en", "Marie Curie", "In 1903 she won.", "In 1903 Marie Curie won."),
        ("en", "Marie Curie", "Her father taught.", "Marie Curie's father taught."),
        ("en", "Marie Curie", "France honoured her in 1995.", "France honoured Marie Curie in 1995."),
        ("en", "Marie Curie", "She married Pierre Curie.", "Marie Curie married Pierre Curie."),
        ("en", "Marie Curie", "Curie won her prize.", "Curie won her prize."),
        ("en", "Marie Curie", "Born: 1867", "Marie Curie: Born: 1867"),
        ("en", "Mercury (planet)", "It has no moon.", "Mercury has no moon."),
        ("de", "Marie Curie", "1903 gewann sie.", "1903 gewann Marie Curie."),
        ("es", "Marie Curie", "Ganó en 1903.", "Marie Curie: Ganó en 1903."),
        ("zh", "居里夫人", "她获奖。", "居里夫人获奖。"),
        ("zh", "居里夫人", "其他人获奖。", "居里夫人: 其他人获奖。"),
        ("ko", "김구", "그는 태어났다.", "김구는 태어났다."),
        ("ko", "링컨", "그는 태어났다.", "링컨은 태어났다."),
        ("bn", "মারি কুরি", "তিনি জিতেছেন।", "মারি কুরি জিতেছেন।"),
    ],
)
def test_a_fact_names_its_subject(language, name, fact, expected):
    assert Subject.of(fact, name, language).named_in(fact) == expected


def test_another_pronoun_stands_for_someone_else():
    subject = Subject.of("She taught. Her husband was a physicist. He died.", "Marie Curie", "en")
    assert subject.named_in("He died.") == "Marie Curie: He died."
