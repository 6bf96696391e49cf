"""Tokens, and the one normaliser that gives a phrase its key."""
