"""Concepts across documents: which of them are the same, what each is called, and how each is spread."""
