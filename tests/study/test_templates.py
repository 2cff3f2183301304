import pytest

from multifact import InputError
from multifact.study.languages import for_language, parse_languages
from multifact.study.templates import read_templates
from multifact.text.languages import PAPER_LANGUAGES


@pytest.mark.parametrize("name", ["biography", "neutral"])
def test_shipped_templates_cover_the_nine_languages_and_say_how_they_were_made(name):
    templates = read_templates([name])
    assert tuple(templates) == PAPER_LANGUAGES
    for language, template in templates.items():
        assert template.text.count("{name}") == 1
        assert ("model-translated" in template.origin) == (language != "en")


def test_later_entries_replace_earlier_ones(tmp_path):
    table = tmp_path / "templates.csv"
    table.write_text("Language;Prompt\nItalian;Descrivi {name}\n", encoding="utf-8")
    templates = read_templates(["biography", "Describe {name}", "DE=Beschreibe {name}", str(table)])
    assert [templates[language].text for language in ("en", "de", "it", "sw")] == [
        "Describe {name}",
        "Beschreibe {name}",
        "Descrivi {name}",
        "Andika wasifu wa {name}",
    ]


@pytest.mark.parametrize("entry", ["Describe {topic}", "Be brief. Describe X", "biografy"])
def test_a_template_without_the_placeholder_is_refused(entry):
    with pytest.raises(InputError, match=r"nor a text with \{name\}"):
        read_templates([entry])


def test_languages_as_people_write_them():
    assert parse_languages(["German, zh-CN;pt_BR", "euro"], "here") == ["de", "zh", "pt-BR", "fr", "es"]
    with pytest.raises(InputError, match="here: 'Germish' is not a language"):
        parse_languages(["Germish"], "here")


@pytest.mark.parametrize(
    ("language", "expected"),
    [("es-MX", "es"), ("zh-SG", "zh"), ("zh-TW", None), ("zh-Hant", None), ("it", None)],
)
def test_a_variety_borrows_wording_only_in_its_own_script(language, expected):
    assert for_language({"es": "es", "zh": "zh"}, language) == expected
