"""From topics to answers, and whole studies described in one file."""
