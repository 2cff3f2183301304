import pytest

from multifact.errors import SourceError
from multifact.sources.pages import NoArticleError, Page, prose_of


def prose(wikitext, lang="en"):
    return prose_of(Page("Title", wikitext, lang, markup="wikitext"))


@pytest.mark.parametrize(
    ("lang", "wikitext", "expected"),
    [
        ("en", "{{birth date and age|df=y|1961|8|4}}", "August 4, 1961"),
        ("en", "{{Death date and age|1982|3|6|1905|2|2}}", "March 6, 1982"),
        ("en", "{{start date|1999|5}}, {{dts|4 May 2001}}", "May 1999, 4 May 2001"),
        ("ko", "{{출생일과 나이|1961|8|4}}", "1961년 8월 4일"),
        ("ja", "{{死亡年月日と没年齢|1905|2|2|1982|3|6}}", "1982年3月6日"),
        ("es", "{{fecha|4|8|1961}}", "4 de agosto de 1961"),
        ("fr", "{{date de naissance|4|août|1961}}", "4 août 1961"),
        ("en", "{{convert|5|to|7|km|mi}}, {{convert|6|ft|1|in|m}}", "5 to 7 km, 6 ft 1 in"),
        ("en", "{{formatnum:1234}} and {{US$|5 million}}", "1234 and US$5 million"),
        ("en", "'''A''' ({{IPA|x}}; born 1900)<ref name=a>{{cite|b}}</ref><ref name=a/>.", "A (born 1900)."),
        (
            "en",
            "[[File:A.jpg|thumb|A [[b]]]]In [[Paris|the city]] &amp; more.\n[[Category:X]]",
            "In the city & more.",
        ),
        ("en", "Text.\n==Life==\n==Work==\n* One\n==See also==\n===More===\n* Other", "Text.\nWork.\nOne"),
        (
            "en",
            "{|\n!Year!!Film\n|-\n|rowspan=2|1990||A\n|-\n|B\n|}",
            "Year: 1990; Film: A.\nYear: 1990; Film: B.",
        ),
        ("en", "About {{formatnum:{{Population|X}}}} people.", "About people."),
        ("en", "If a < b &lt;script&gt; then.", "If a < b <script> then."),
    ],
)
def test_wikitext_keeps_its_values(lang, wikitext, expected):
    assert prose(wikitext, lang) == expected


def test_an_infobox_becomes_sentences_after_the_opening():
    wikitext = """{{Infobox person|image=A.jpg|birth_date={{birth date|1961|8|4}}|birth_place=[[Honolulu]]
|office2=Senator|term_start2=2005|party={{hlist|Red|Blue}}}}
Opening.

More."""
    assert prose(wikitext).split("\n") == [
        "Opening.",
        "Born: August 4, 1961, Honolulu.",
        "Office: Senator.",
        "Senator, term start: 2005.",
        "Party: Red, Blue.",
        "More.",
    ]


def test_a_rendered_infobox_ties_terms_to_their_office():
    html = """<div class="hatnote">For others</div><table class="infobox">
    <tr><th colspan=2>Name</th></tr><tr><td colspan=2><img>Portrait</td></tr>
    <tr><th colspan=2>Mayor</th></tr><tr><td colspan=2><b>In office</b><br>2001–2005</td></tr>
    <tr><th>Preceded by</th><td>Someone</td></tr><tr><th colspan=2>Personal details</th></tr>
    <tr><th>Born</th><td><span style="display:none">(1961)</span>4 August 1961<br>Honolulu</td></tr></table>
    <p>Opening.<sup class="reference">[1]</sup></p>
    <div class="navbox"><div class="navbar">Mayors</div></div>"""
    assert prose_of(Page("Name", html, markup="html")).split("\n") == [
        "Opening.",
        "Mayor: In office, 2001–2005.",
        "Mayor, Preceded by: Someone.",
        "Born: 4 August 1961, Honolulu.",
    ]


def test_a_disambiguation_names_its_candidates():
    with pytest.raises(NoArticleError, match='use one of "Title \\(film\\)", "Other"'):
        prose("* [[Other]]\n* [[Title (film)|a film]]\n{{Disambiguation}}")
    assert prose("Text.{{disambiguation needed}}") == "Text."


@pytest.mark.parametrize("opener", ["{{a|", "[[a|", "<div>", "{|\n|a\n", "[http://a "])
def test_markup_that_never_closes_is_refused(opener):
    with pytest.raises(SourceError, match="limit"):
        prose(opener * 20_000)
