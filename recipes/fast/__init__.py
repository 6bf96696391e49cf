"""The recipe of the `fast` model: `python -m recipes.fast --help`."""
