"""Training of the `accurate` model."""
