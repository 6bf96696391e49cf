-- What format 2 adds to format 1.

-- What search knows of a text. `words` indexes `names` as the title, and the text from `body_start` with `extras`.
CREATE TABLE profiles (
    content INTEGER PRIMARY KEY,
    terms BLOB NOT NULL,  -- see `profiles.TERM`
    meanings BLOB NOT NULL,  -- a vector of bytes for the whole text, and one for its names
    names TEXT NOT NULL,  -- its title and aliases, one a line
    extras TEXT NOT NULL,  -- the other values of a note's front matter
    body_start INTEGER NOT NULL
);

-- Every word of the texts, to correct a query by. `term` is the hash of its stem.
CREATE TABLE spellings (word TEXT PRIMARY KEY, term INTEGER NOT NULL) WITHOUT ROWID;

-- Large values that are counted anew after each change: see `profiles.Statistics`.
CREATE TABLE statistics (name TEXT PRIMARY KEY, value BLOB NOT NULL);

-- The tags in a note that `keyconcept tag` added, and that therefore do not teach it.
CREATE TABLE added_tags (file TEXT NOT NULL, tag TEXT NOT NULL, PRIMARY KEY (file, tag)) WITHOUT ROWID;
