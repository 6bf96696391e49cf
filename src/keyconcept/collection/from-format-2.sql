-- Fill the present tables from those of formats 1 and 2. Keys and the search index are made anew afterwards.

INSERT INTO settings SELECT * FROM old_settings WHERE name IN ('folder', 'is_unsettled');
-- Those formats did not erase what was deleted.
INSERT INTO settings VALUES ('has_deleted_documents', 1);
INSERT INTO files SELECT * FROM old_files;
INSERT INTO contents SELECT * FROM old_contents;
INSERT INTO texts SELECT * FROM old_texts;
INSERT INTO phrases SELECT * FROM old_phrases;
INSERT INTO documents SELECT * FROM old_documents;
INSERT INTO earlier_documents SELECT DISTINCT file, id, content FROM old_documents;
INSERT INTO added_tags SELECT * FROM old_added_tags;
INSERT INTO concepts (number, language, key) SELECT number, language, key FROM old_concepts;

INSERT INTO findings
SELECT content, concept, score, defines, CASE is_added WHEN 0 THEN 'model' WHEN 1 THEN 'added' ELSE 'kept' END, f.label,
    json_insert(detail, '$[#]', json('false'), '$[#]', json('[]'), '$[#]', vocabulary_id)
FROM old_findings f JOIN old_concepts ON number = concept;

-- The number of a decision that was undone is not given again.
INSERT INTO sqlite_sequence SELECT 'decisions', seq FROM sqlite_sequence WHERE name = 'old_decisions';
INSERT INTO decisions (id, action, concept, language, target, document, file, digest)
SELECT id, action, concept, language, target, document, file, digest FROM old_decisions;
INSERT INTO added_terms SELECT DISTINCT language, concept, concept FROM old_decisions WHERE action = 'add';
