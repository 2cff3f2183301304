"""Finding a fact's evidence in the articles."""
