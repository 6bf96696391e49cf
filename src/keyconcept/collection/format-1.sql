-- Format 1, to which each later format's file adds.
-- Only `decisions` is the user's own work: all else can be made again from the folder.

CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- A file is read again when its stamp changes. One that could not be read has none.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;

-- Each distinct content once, so that a moved, copied or touched file is not extracted again.
CREATE TABLE contents (
    number INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    recipe TEXT NOT NULL,  -- a digest of the release, model and options that extracted it
    language TEXT NOT NULL,
    title TEXT NOT NULL
);
CREATE TABLE texts (content INTEGER PRIMARY KEY, layout TEXT NOT NULL, text TEXT NOT NULL);
-- The sorted 32-bit hashes of every phrase in a text, for document frequencies.
CREATE TABLE phrases (content INTEGER PRIMARY KEY, language TEXT NOT NULL, hashes BLOB NOT NULL);
CREATE VIRTUAL TABLE words USING fts5 (title, text, content = '', tokenize = 'porter unicode61 remove_diacritics 2');

CREATE TABLE documents (
    file TEXT NOT NULL,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    content INTEGER NOT NULL,
    PRIMARY KEY (file, position)
) WITHOUT ROWID;
CREATE INDEX documents_by_id ON documents (id);
CREATE INDEX documents_by_content ON documents (content);

CREATE TABLE concepts (
    number INTEGER PRIMARY KEY,
    language TEXT NOT NULL,
    key TEXT NOT NULL,
    probe INTEGER NOT NULL,  -- its hash in `phrases`
    label TEXT NOT NULL,
    vocabulary_id TEXT,
    documents INTEGER,  -- the contents that it is a concept of; null while it awaits counting
    holders INTEGER NOT NULL DEFAULT 0,  -- the contents that hold its words
    -- Set by replaying the decisions.
    merged_into INTEGER,
    renamed TEXT,
    verdict TEXT,
    UNIQUE (key, language)
);
CREATE INDEX concepts_by_documents ON concepts (documents);
CREATE INDEX concepts_by_merger ON concepts (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX concepts_decided ON concepts (number) WHERE coalesce(merged_into, renamed, verdict) IS NOT NULL;

-- A concept in a text. `detail` is JSON: its aliases there, its mentions as offsets, and its definition.
CREATE TABLE findings (
    content INTEGER NOT NULL,
    concept INTEGER NOT NULL,
    score REAL NOT NULL,
    defines REAL,
    is_added INTEGER NOT NULL,  -- a `contents.Origin`
    label TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (content, concept)
) WITHOUT ROWID;
CREATE INDEX findings_by_concept ON findings (concept, score, defines, is_added);

-- Other keys that lead to a concept. `content` is the text that uses the name, or 0 for a decision.
CREATE TABLE aliases (
    key TEXT NOT NULL,
    concept INTEGER NOT NULL,
    content INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (key, concept, content)
) WITHOUT ROWID;
CREATE INDEX aliases_by_content ON aliases (content);
CREATE INDEX aliases_by_concept ON aliases (concept);

-- Phrases as the user saw them, never keys. A document is remembered by id and by digest, so it may move or change.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    concept TEXT NOT NULL,
    language TEXT NOT NULL,
    target TEXT,
    document TEXT,
    file TEXT,
    digest BLOB,
    copies TEXT  -- the ids of all documents with that digest, as a JSON list
);
-- Decisions on one document, as replayed.
CREATE TABLE verdicts (
    content INTEGER NOT NULL,
    concept INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (content, concept)
) WITHOUT ROWID;
CREATE TABLE languages (language TEXT PRIMARY KEY, contents INTEGER NOT NULL) WITHOUT ROWID;

-- Findings as users see them: merged, labelled alike, judged, and weighed by the collection's frequencies.
CREATE VIEW weighed AS
SELECT *, CASE
    WHEN verdict = 'rejected' THEN 0
    WHEN verdict = 'accepted' THEN 0.5 + score / 2
    WHEN share >= 0.9 THEN 0
    ELSE score * (1 - share)
END AS weight
FROM (
    SELECT f.content, f.concept AS variant, root.number AS concept, coalesce(root.renamed, root.label) AS label,
        root.key, root.vocabulary_id, f.score, f.defines, coalesce(v.verdict, root.verdict) AS verdict,
        max(own.holders - 1.0, 0) / max(coalesce(l.contents, own.holders + 1e9) - 1, 1) AS share
    FROM findings f
    CROSS JOIN concepts own ON own.number = f.concept
    CROSS JOIN concepts root ON root.number = coalesce(own.merged_into, own.number)
    LEFT JOIN languages l ON l.language = own.language
    LEFT JOIN verdicts v ON v.content = f.content AND v.concept = root.number
);
