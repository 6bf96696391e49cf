"""Where in a phrase a token may stand. A token's role is a sum of these bits."""

WORD = 1  # it is no punctuation
STARTS = 2  # it may be a phrase's first token
ENDS = 4  # it may be the last
JOINS = 8  # it may be anywhere between
STANDS_ALONE = 16  # it may be a whole phrase
CONTENT = WORD | STARTS | ENDS | JOINS | STANDS_ALONE
