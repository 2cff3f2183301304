"""Languages, sentences, words, numbers and dates across scripts."""
