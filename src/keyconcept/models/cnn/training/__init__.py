"""Training of the `cnn` model, in the order of the paper: samples, vectors, network, validation."""
