"""Which words of a fact stand where in an article: the ground that retrieval and verification share."""
