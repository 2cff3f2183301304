import json
import unicodedata
from collections import Counter

import pytest

from multifact.geography import locate
from multifact.study.topics import read_topics


def test_the_paper_has_twenty_leaders_on_each_continent():
    places = [locate(topic.title) for topic in read_topics("leaders-2015")]
    assert Counter(p["continent"] for p in places) == {"Africa": 20, "America": 20, "Asia": 20, "Europe": 20}
    assert Counter(p["un_continent"] for p in places)["Oceania"] == 2


def test_new_zealand_is_in_the_papers_america_and_the_uns_oceania():
    assert locate("John Key") == {
        "country": "New Zealand",
        "continent": "America",
        "un_continent": "Oceania",
        "region": "Australia and New Zealand",
    }


@pytest.mark.parametrize(
    "topic", ["Trương Tấn Sang", "TRƯƠNG_TẤN_SANG ", unicodedata.normalize("NFD", "Trương Tấn Sang")]
)
def test_a_topic_is_found_in_any_case_and_unicode_form(topic):
    assert locate(topic)["country"] == "Vietnam"


def test_another_topic_has_no_place():
    assert locate("Marie Curie") == {}


def test_the_list_has_the_topics_of_the_papers_answers(data):
    lines = (data / "leaders/answers/gpt-4.en.jsonl").read_text(encoding="utf-8").splitlines()
    assert {json.loads(line)["topic"] for line in lines} == {t.title for t in read_topics("leaders-2015")}
