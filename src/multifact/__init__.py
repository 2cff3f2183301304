"""Measure how factual a language model's long answers are, in any language."""
