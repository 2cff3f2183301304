import pytest

from multifact.text.terms import sound, terms


@pytest.mark.parametrize(
    ("language", "date"),
    [
        ("en", "August 4th, 1961"),
        ("de", "4. August 1961"),
        ("fr", "4 août 1961"),
        ("es", "4 de agosto de 1961"),
        ("sw", "tarehe 4 Agosti 1961"),
        ("ar", "٤ أغسطس ١٩٦١"),
        ("bn", "৪ আগস্ট ১৯৬১"),
        ("zh", "1961年08月04日"),
        ("ko", "1961년 8월 4일에"),
        ("ru", "4 августа 1961"),
    ],
)
def test_a_date_has_the_same_keys_in_every_script(language, date):
    keys = {term.key for term in terms(date, language) if term.kind in ("number", "month")}
    assert keys == {"4", "month 8", "1961"}


@pytest.mark.parametrize(
    ("written", "key"),
    [("2,430", "2430"), ("2.430", "2430"), ("3,5", "3.5"), ("three", "3"), ("0", "0"), ("0.5", "0.5")],
)
def test_numbers(written, key):
    assert [term.key for term in terms(written, "en")] == [key]


def test_the_verb_may_is_no_month():
    assert [term.kind for term in terms("It may end in May", "en")][1::3] == ["word", "month"]


def test_a_name_sounds_the_same_across_scripts():
    assert sound("London") == sound("لندن") == sound("런던") == sound("Лондон") != sound("Lisbon")
