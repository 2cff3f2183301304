"""The forms in which people have articles on disk, one module each."""
