"""The recipe for what is learned from books."""
