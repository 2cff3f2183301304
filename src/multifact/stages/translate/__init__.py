"""Translating answers and articles to English."""
