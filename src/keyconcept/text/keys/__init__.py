"""A word's key: what its variants have in common.

Model folders hold hashes of keys, and SKOS URIs hold keys, so a released version never changes. A changed rule is a new
version. `folding.py`, `plurals.py` and `lemmas.py` belong to version 2.
"""
