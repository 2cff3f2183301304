"""Judging a fact by its evidence."""
