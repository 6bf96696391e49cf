"""Tokens, keys and sentences. Start at `language.py`."""
