"""Splitting a text into atomic facts."""
