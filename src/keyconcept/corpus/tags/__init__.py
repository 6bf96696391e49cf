"""A folder's tags. `facts` reads the corpus, `choosing` proposes tags, and `review` lets the user's word win."""
