import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from multifact.stages.protocols import Document


@pytest.fixture(scope="module")
def split(local_stages):
    splitter = local_stages.splitter()
    return lambda text, language="en", name="Lise Meitner", asides=(): splitter.split(
        [Document(text, language, "Lise Meitner", name, asides=asides)]
    )[0]


def test_each_fact_has_one_claim_and_points_to_it(split):
    text = "## Life\nShe was born on 7 November 1878 in Vienna [1], and moved to Berlin in 1907."
    assert {claim.text: text[slice(*claim.span)].strip(",. [1]") for claim in split(text)} == {
        "Lise Meitner was born on 7 November 1878.": "on 7 November 1878",
        "Lise Meitner was born in Vienna.": "in Vienna",
        "Lise Meitner moved to Berlin.": "moved to Berlin",
        "Lise Meitner moved to Berlin in 1907.": "in 1907",
    }


def test_negation_stays_in_every_fact(split):
    claims = split("She never won the Nobel Prize or the Copley Medal.")
    assert claims and all("never" in claim.text for claim in claims)


@pytest.mark.parametrize(
    ("language", "name", "text", "year", "place"),
    [
        ("de", "Lise Meitner", "Sie wurde 1878 in Wien geboren und studierte Physik.", "1878", "Wien"),
        ("fr", "Lise Meitner", "Elle est née en 1878 à Vienne et a étudié la physique.", "1878", "Vienne"),
        ("es", "Lise Meitner", "Nació en 1878 en Viena y estudió física.", "1878", "Viena"),
        ("sw", "Lise Meitner", "Alizaliwa mwaka 1878 mjini Vienna na alisoma fizikia.", "1878", "Vienna"),
        ("ar", "ليز مايتنر", "ولدت عام ١٨٧٨ في فيينا ودرست الفيزياء.", "١٨٧٨", "فيينا"),
        ("zh", "莉泽·迈特纳", "她于1878年出生于维也纳，后来学习物理学", "1878", "维也纳"),
        ("ko", "리제 마이트너", "그녀는 1878년에 빈에서 태어났으며, 물리학을 공부했다.", "1878", "빈"),
        ("bn", "লিজে মাইটনার", "তিনি ১৮৭৮ সালে ভিয়েনায় জন্মগ্রহণ করেন এবং পদার্থবিদ্যা পড়েন।", "১৮৭৮", "ভিয়েনায়"),
    ],
)
def test_every_language_is_split_as_finely(split, language, name, text, year, place):
    facts = [claim.text for claim in split(text, language, name)]
    assert len(facts) == 3
    assert all(name in fact for fact in facts)
    assert [(year in fact, place in fact) for fact in facts] == [(True, False), (False, True), (False, False)]


def test_a_bare_list_item_keeps_its_heading(split):
    assert [claim.text for claim in split("Awards:\n- Lieben Prize")] == [
        "Lise Meitner: Awards: Lieben Prize"
    ]


def test_asides_are_left_out(split):
    assert [claim.text for claim in split("Here you go. She taught.", asides=((0, 12),))] == [
        "Lise Meitner taught."
    ]


FRAGMENTS = [
    *'.,:;()"“*_#|-\n [1]。।؟😀\u200b\u0301²',
    "She ",
    "was born ",
    "1878",
    "她出生",
    "그는 ",
    "ولدت ",
    "```",
    "[SEP]",
]


@settings(max_examples=120, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join), st.sampled_from(["en", "zh", "ar", "und"])
)
def test_spans_lie_in_the_text(split, text, language):
    for claim in split(text, language):
        start, end = claim.span
        assert 0 <= start < end <= len(text)
        assert claim.text.strip()


def test_only_a_part_of_a_sentence_is_an_excerpt(split):
    assert [claim.excerpt for claim in split("She was a physicist.")] == [False]
    assert [claim.excerpt for claim in split("She was born in Vienna and died in Cambridge.")] == [True, True]
