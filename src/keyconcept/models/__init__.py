"""What runs: detectors, their weights and the model folder format."""
