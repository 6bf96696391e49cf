"""What was learned from books: which sentences define a term, and which terms and places an author would index."""
