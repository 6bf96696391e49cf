"""The experiments of Waldis et al.: `python -m benchmarks.cnn --help`."""
