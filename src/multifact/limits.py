"""Sizes past which input is refused, all well above real use."""

MAX_ANSWER_CHARACTERS = 1_000_000
MAX_FACTS_PER_ANSWER = 50_000
MAX_ARTICLE_CHARACTERS = 5_000_000
MAX_NESTING = 100
