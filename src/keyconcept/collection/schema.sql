-- Only `decisions` and the options in `settings` are the user's own work: all else can be made again from the folder.

CREATE TABLE settings (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- Documents ----------------------------------------------------------------------------------------------------------

-- A file is read again when its stamp changes. One that could not be read has none.
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID;

-- Each distinct content once, so that a moved, copied or touched file is not extracted again.
CREATE TABLE contents (
    number INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,  -- of the release, model and options that extracted it
    language TEXT NOT NULL,
    title TEXT NOT NULL
);
CREATE TABLE texts (content INTEGER PRIMARY KEY, layout TEXT NOT NULL, text TEXT NOT NULL);
-- The sorted 32-bit hashes of every phrase in a text, for document frequencies.
CREATE TABLE phrases (content INTEGER PRIMARY KEY, language TEXT NOT NULL, hashes BLOB NOT NULL);
CREATE TABLE languages (language TEXT PRIMARY KEY, contents INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE documents (
    file TEXT NOT NULL,
    position INTEGER NOT NULL,
    id TEXT NOT NULL,
    content INTEGER NOT NULL,
    PRIMARY KEY (file, position)
) WITHOUT ROWID;
CREATE INDEX documents_by_id ON documents (id);
CREATE INDEX documents_by_content ON documents (content);

-- The documents as the last finished run left them. The next run follows each to where it is then.
CREATE TABLE earlier_documents (
    file TEXT NOT NULL, id TEXT NOT NULL, content INTEGER NOT NULL, PRIMARY KEY (file, id, content)
) WITHOUT ROWID;
-- So that a link to a document still opens it after a move.
CREATE TABLE moves (old_id TEXT PRIMARY KEY, file TEXT NOT NULL, id TEXT NOT NULL) WITHOUT ROWID;

-- The tags that `keyconcept tag` added to a note, with those that the user has deleted since.
CREATE TABLE added_tags (file TEXT NOT NULL, tag TEXT NOT NULL, PRIMARY KEY (file, tag)) WITHOUT ROWID;
-- The same of `keyconcept link`. Each is a `notes.added_links.AddedLink` in JSON.
CREATE TABLE added_links (file TEXT NOT NULL, link TEXT NOT NULL, PRIMARY KEY (file, link)) WITHOUT ROWID;

-- What is gathered: findings and decisions ---------------------------------------------------------------------------

-- A `corpus.findings.Finding`. `concept` is the row of its own key, and `detail` is JSON.
CREATE TABLE findings (
    content INTEGER NOT NULL,
    concept INTEGER NOT NULL,
    score REAL NOT NULL,
    definition_score REAL,
    origin TEXT NOT NULL,
    label TEXT NOT NULL,
    detail TEXT NOT NULL,
    PRIMARY KEY (content, concept)
) WITHOUT ROWID;
CREATE INDEX findings_by_concept ON findings (concept, score, definition_score, origin);

-- The keys of a finding's other names. A name that the text only implies is null.
CREATE TABLE aliases (
    key TEXT NOT NULL,
    concept INTEGER NOT NULL,
    content INTEGER NOT NULL,
    name TEXT,
    PRIMARY KEY (key, concept, content)
) WITHOUT ROWID;
CREATE INDEX aliases_by_content ON aliases (content);
CREATE INDEX aliases_by_concept ON aliases (concept);

-- A `corpus.corrections.Correction`, in the user's words. Its document is known by name and by content.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL,
    concept TEXT NOT NULL,
    language TEXT,
    target TEXT,
    document TEXT,
    file TEXT,
    digest BLOB,
    sketch TEXT,  -- JSON, once the document is gone, to know it by if it returns
    source TEXT,  -- the corrections file and line that say it
    stated_document TEXT,  -- as that file names it
    is_reviewed INTEGER NOT NULL DEFAULT 1  -- it was made in a review, though a file may say it too
);
CREATE INDEX decisions_by_digest ON decisions (digest);
-- The keys that each decision may mean.
CREATE TABLE decision_keys (
    language TEXT NOT NULL, key TEXT NOT NULL, decision INTEGER NOT NULL, PRIMARY KEY (language, key, decision)
) WITHOUT ROWID;
CREATE INDEX decision_keys_by_decision ON decision_keys (decision);
-- The terms that were looked for in every text, and so must be in each new one.
CREATE TABLE added_terms (
    language TEXT NOT NULL, key TEXT NOT NULL, term TEXT NOT NULL, PRIMARY KEY (language, key)
) WITHOUT ROWID;

-- What `gather` makes of them: see gathering.py ----------------------------------------------------------------------

-- A row for each key. A concept is a row that is not merged into another, and only such a row has the columns below that.
CREATE TABLE concepts (
    number INTEGER PRIMARY KEY,
    language TEXT NOT NULL,
    key TEXT NOT NULL,
    label TEXT NOT NULL DEFAULT '',
    written_label TEXT NOT NULL DEFAULT '',  -- as the texts have it
    phrase_hash INTEGER NOT NULL DEFAULT 0,  -- of that, in `phrases`
    document_frequency INTEGER NOT NULL DEFAULT 0,  -- the contents that hold its words
    documents INTEGER,  -- the contents that it is a concept of; null while it waits to be gathered
    merged_into INTEGER,
    vocabulary_id TEXT,
    is_corrected INTEGER NOT NULL DEFAULT 0,
    verdict TEXT,
    parent INTEGER,
    definition TEXT,  -- in the user's words, and empty if it is to have none
    UNIQUE (key, language)
);
CREATE INDEX concepts_by_documents ON concepts (documents);
CREATE INDEX concepts_by_merger ON concepts (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX concepts_by_parent ON concepts (parent) WHERE parent IS NOT NULL;

-- Verdicts on a concept in one content.
CREATE TABLE verdicts (
    content INTEGER NOT NULL,
    concept INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (content, concept)
) WITHOUT ROWID;
CREATE INDEX verdicts_by_concept ON verdicts (concept);

-- Findings as users see them: under their concept, judged, and weighed by the collection's frequencies.
CREATE VIEW weighed AS
SELECT *, CASE
    WHEN verdict = 'rejected' THEN 0
    WHEN verdict = 'accepted' THEN 0.5 + score / 2
    WHEN share >= 0.9 THEN 0
    ELSE score * (1 - share)
END AS weight
FROM (
    SELECT f.content, f.concept AS variant, root.number AS concept, root.label, root.language, root.vocabulary_id,
        root.definition, f.score, f.definition_score, coalesce(v.verdict, root.verdict) AS verdict,
        max(own.document_frequency - 1.0, 0) / max(coalesce(l.contents, own.document_frequency + 1e9) - 1, 1) AS share
    FROM findings f
    CROSS JOIN concepts own ON own.number = f.concept
    CROSS JOIN concepts root ON root.number = coalesce(own.merged_into, own.number)
    LEFT JOIN languages l ON l.language = own.language
    LEFT JOIN verdicts v ON v.content = f.content AND v.concept = root.number
);

-- Search, whose other tables are in search-index.sql -----------------------------------------------------------------

-- A text's vector from the encoder of an `accurate` model, as bytes.
CREATE TABLE encodings (content INTEGER PRIMARY KEY, vector BLOB NOT NULL);

-- Large values that are counted anew after each change: see `profiles.Statistics`.
CREATE TABLE statistics (name TEXT PRIMARY KEY, value BLOB NOT NULL);
