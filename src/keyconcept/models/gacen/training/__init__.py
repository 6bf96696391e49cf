"""Train the guided attention tagger."""
