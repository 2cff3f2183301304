"""The pipeline's stages: a protocol each in `protocols`, and a file per implementation."""
