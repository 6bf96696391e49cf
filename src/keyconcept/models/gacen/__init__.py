"""The guided attention tagger of Fang et al. It runs on torch."""
