"""Concepts across documents. `concepts.gather` makes the `Corpus`, and `entries` and `tags` read it."""
