-- Set for a neutral verdict only.
ALTER TABLE reviews ADD negative_probability REAL;
-- The import that added or last updated the review.
ALTER TABLE reviews ADD import_id INTEGER;
-- 32-bit hashes of the imported row's cells, which identify the row under any column choice.
ALTER TABLE reviews ADD cell_hashes BLOB;
-- A JSON array: the review before each import that updated it, oldest first. It is kept in the row
-- so that deletion covers it.
ALTER TABLE reviews ADD previous TEXT;
CREATE INDEX reviews_by_import ON reviews (import_id) WHERE import_id IS NOT NULL;
-- The order in which retraining reads its examples.
CREATE INDEX training_examples ON reviews (label IS NULL, id DESC) WHERE teaches;

-- JSON: the hashes by which an import recognizes a deleted review's row. NULL for a review that was
-- not imported, or that version 1 deleted.
ALTER TABLE erased ADD signature TEXT;

CREATE TABLE imports (
    -- The Unix time in microseconds, so that no id is reused after a restore.
    id INTEGER PRIMARY KEY,
    time INTEGER NOT NULL,
    file_name TEXT NOT NULL,
    -- JSON: row counts and row numbers, without review text. NULL if the import was interrupted.
    report TEXT
) STRICT;

-- The last --name and --lang that were applied, and the SHA-256 of the last --model.
ALTER TABLE settings ADD startup_name TEXT;
ALTER TABLE settings ADD startup_language TEXT;
ALTER TABLE settings ADD startup_model TEXT;

-- The index now holds the output of index_terms(), a function that the kiosk registers.
DROP TRIGGER added;
DROP TRIGGER removed;
DROP TABLE search;

CREATE VIRTUAL TABLE search USING fts5 (
    terms, facets, content = '', columnsize = 0, tokenize = 'ascii'
);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);
INSERT INTO search (rowid, terms, facets) SELECT id, index_terms(text), facets FROM reviews;

CREATE TRIGGER added AFTER INSERT ON reviews BEGIN
    INSERT INTO search (rowid, terms, facets) VALUES (new.id, index_terms(new.text), new.facets);
    INSERT INTO days
    VALUES (new.day, new.pile, 1, new.stars IS NOT NULL, coalesce(new.stars, 0), new.teaches)
    ON CONFLICT DO UPDATE SET
        reviews = reviews + 1, rated = rated + excluded.rated, stars = stars + excluded.stars,
        lessons = lessons + excluded.lessons;
END;

CREATE TRIGGER removed AFTER DELETE ON reviews BEGIN
    INSERT INTO search (search, rowid, terms, facets)
    VALUES ('delete', old.id, index_terms(old.text), old.facets);
    UPDATE days SET
        reviews = reviews - 1, rated = rated - (old.stars IS NOT NULL),
        stars = stars - coalesce(old.stars, 0), lessons = lessons - old.teaches
    WHERE day = old.day AND pile = old.pile;
END;
