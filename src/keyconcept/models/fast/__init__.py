"""The `fast` model: a convolutional tagger over static word vectors, with what it knows of phrases."""
