"""The `accurate` model: the candidates of `fast`, ranked by a small transformer that reads the text."""
