"""A folder's tags: those that it already uses, learned from its tagged notes, and new ones made of its concepts."""
