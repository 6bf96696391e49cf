"""Labels and training loops. Needs the `train` extra."""
