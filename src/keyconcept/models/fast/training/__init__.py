"""Training of the `fast` model."""
