"""Scores, intervals, paired tests and agreement with humans: pure functions over results."""
