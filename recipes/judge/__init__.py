"""Fit the judge of definitions: a transformer learns from labelled sentences, and teaches the small network."""
