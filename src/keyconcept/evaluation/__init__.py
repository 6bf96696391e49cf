"""Metrics, as counts that add up over documents."""
