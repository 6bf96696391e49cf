"""Build the `fast` model for all languages but English."""
