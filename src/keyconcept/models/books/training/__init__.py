"""Fit the definition finder and the choice of entries."""
