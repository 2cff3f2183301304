from itertools import accumulate, pairwise

import pytest

from multifact.stages.split.wording import join_segments


@pytest.mark.parametrize(
    ("language", "segments", "kept", "expected"),
    [
        ("en", "He |left, |moving to Turin.", "02", "He moved to Turin."),
        ("en", "After |studying law, |she |left.", "12", "She studied law."),
        ("en", "Born |in Ulm, |Einstein |left.", "012", "Einstein was born in Ulm."),
        ("en", "Ada King |(born 1815) |wrote.", "01", "Ada King was born 1815."),
        ("en", "She |is a |French |actor.", "013", "She is an actor."),
        ("en", 'He |was in |"Heat," |and "Ronin."', "012", 'He was in "Heat".'),
        ("en", "He |lives |in Ulm, |a city.", "23", "Ulm is a city."),
        ("en", "Her father, |Otto, |was a baker.", "01", "Her father is Otto."),
        ("en", "She |has a son |named Tom |who |is a baker.", "014", "She has a son who is a baker."),
        ("en", "He |served as |mayor |and |as judge.", "014", "He served as judge."),
        ("en", "She |left |and |is a judge.", "3", "She is a judge."),
        ("zh", "他|于1879年|出生|于乌尔姆，|后来去世。", "023", "他出生于乌尔姆。"),
        ("ko", "그는 |물리학|과 |수학|을 공부했다.", "014", "그는 물리학을 공부했다."),
        ("de", "Er |wurde |1879 |in Ulm |geboren.", "0134", "Er wurde in Ulm geboren."),
    ],
)
def test_segments_are_joined(language, segments, kept, expected):
    pieces = segments.split("|")
    spans = list(pairwise(accumulate(map(len, pieces), initial=0)))
    assert join_segments("".join(pieces), [spans[int(index)] for index in kept], language) == expected
