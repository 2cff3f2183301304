import pytest

from multifact.text.languages import (
    base_language,
    detect_language,
    is_in_another_language,
    normalise_language,
)


@pytest.mark.parametrize(
    ("tag", "spellings"),
    [
        ("de", ["de", "DE", " German ", "Deutsch", "deu", "ger", "de_DE", "allemand"]),
        ("en", ["English", "en-US", "eng_Latn"]),
        ("fr", ["Français", "francais", "Franc\u0327ais"]),
        ("zh", ["Chinese", "zh-CN", "中文", "Simplified Chinese", "zho_Hans"]),
        ("zh-TW", ["zh_tw"]),
        ("zh-Hant", ["Chinese (Traditional)"]),
        ("pt-BR", ["pt_BR", "Brazilian Portuguese", "Portuguese (Brazil)"]),
        ("ko", ["한국어", "kor"]),
        ("bn", ["Bengali", "Bangla", "বাংলা"]),
        ("sw", ["Swahili", "Kiswahili", "swh"]),
        ("ru", ["Русский"]),
        ("sr-Latn", ["sr_latn"]),
        ("en-simple", ["simple", "Simple English"]),
    ],
)
def test_a_language_has_one_tag_however_it_is_written(tag, spellings):
    assert {normalise_language(written) for written in [*spellings, tag]} == {tag}


@pytest.mark.parametrize("written", ["", "xx", "123", "Unknown", "NA", "nan", "kr", "jp", "de-Abcd", "en,de"])
def test_what_is_no_language_is_refused(written):
    with pytest.raises(ValueError, match="is no language"):
        normalise_language(written)


def test_base_language():
    assert [base_language(tag) for tag in ("pt-BR", "simple", "en-simple", None)] == ["pt", "en", "en", "und"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("He is a singer.", "en"),
        ("Barack Obama", "en"),
        ("Born: 1961", "en"),
        ("Marie Curie war Physikerin.", "de"),
        ("Il est né à Paris.", "fr"),
        ("Es un cantante.", "es"),
        ("هو مغني", "ar"),
        ("Yeye ni mwimbaji.", "sw"),
        ("Barack Obama是美国总统。", "zh"),
        ("그는 가수이다.", "ko"),
        ("তিনি একজন গায়ক।", "bn"),
        ("彼は歌手です。", "ja"),
        ("Он певец.", "ru"),
        ("1984", "und"),
        ("", "und"),
    ],
)
def test_short_texts_are_detected(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        ("She was born in Warsaw and later moved to Paris, where she studied physics.", "ko", True),
        ("She was born in Warsaw and later moved to Paris, where she studied physics.", "de", True),
        ("She was born in Warsaw and later moved to Paris, where she studied physics.", "en-GB", False),
        ("她出生于华沙，后来移居巴黎，在那里学习物理学和数学。", "ja", True),
        ("她出生于华沙，后来移居巴黎，在那里学习物理学和数学。", "zh-TW", False),
        ('Er sang "I want to hold your hand" und "All you need is love, love is all you need".', "de", False),
        ("Angela Merkel, Olaf Scholz, Helmut Kohl, Gerhard Schröder, Konrad Adenauer", "en", False),
        ("Yes, he is.", "de", False),
        ("Dia lahir di Jakarta dan kemudian belajar ilmu hukum di universitas negeri.", "ms", False),
        ("O ia o se tusitala lauiloa na fanau i Apia ma sa aoga i Niu Sila.", "sm", False),
    ],
)
def test_only_a_clear_case_is_another_language(text, stated, expected):
    assert is_in_another_language(text, stated) is expected
