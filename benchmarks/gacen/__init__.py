"""The experiments of Fang et al."""
