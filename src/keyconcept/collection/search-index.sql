-- The tables of search. They are made from the texts alone, and anew whenever `profiles.INDEX_VERSION` changes.

DROP TABLE IF EXISTS words;
CREATE VIRTUAL TABLE words USING fts5 (
    title, text, content = '', tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);

-- What search knows of a text.
-- `words` indexes `names` as the title, and the text from `body_start` with `tags` and `extras`.
DROP TABLE IF EXISTS profiles;
CREATE TABLE profiles (
    content INTEGER PRIMARY KEY,
    terms BLOB NOT NULL,  -- see `profiles.TERM`
    meanings BLOB NOT NULL,  -- a vector of bytes for the whole text, and one for its names
    names TEXT NOT NULL,  -- its title and aliases, one a line
    tags TEXT NOT NULL,  -- a note's own, one a line
    extras TEXT NOT NULL,  -- the other values of a note's front matter
    body_start INTEGER NOT NULL,
    checksum INTEGER NOT NULL  -- of what went into `words` and `spellings`
);

-- Every word of the texts, to correct a query by.
DROP TABLE IF EXISTS spellings;
CREATE TABLE spellings (
    word TEXT NOT NULL,  -- folded
    written TEXT NOT NULL,  -- in lower case, or empty if that is `word`
    texts INTEGER NOT NULL,  -- how many have it
    PRIMARY KEY (word, written)
) WITHOUT ROWID;
