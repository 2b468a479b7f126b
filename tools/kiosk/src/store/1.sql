CREATE TABLE reviews (
    -- The Unix time, shifted left by 20 bits, plus a count. So the search index keeps time's order.
    id INTEGER PRIMARY KEY,
    origin BLOB NOT NULL UNIQUE,
    source TEXT NOT NULL,
    -- The shop's date, as in 20270105; 0 if it is not known.
    day INTEGER NOT NULL,
    text TEXT NOT NULL,
    stars INTEGER CHECK (stars BETWEEN 1 AND 5),
    verdict TEXT,
    probability REAL NOT NULL,
    reason TEXT,
    -- JSON: the first and the end byte of each deciding word.
    marks TEXT NOT NULL,
    label TEXT,
    is_burst INTEGER NOT NULL,
    pile TEXT NOT NULL,
    teaches INTEGER NOT NULL AS (
        coalesce(label, stars) IS NOT NULL AND text <> '' AND pile NOT IN ('spam', 'burst')
    ),
    -- Filters are indexed as words, so that any mix of them and a search is one look-up.
    facets TEXT NOT NULL AS ('0' || pile || ' 1' || coalesce(stars, 0) || ' 2' || source)
) STRICT;

CREATE VIRTUAL TABLE search USING fts5 (
    text, facets, content = reviews, content_rowid = id, columnsize = 0,
    tokenize = 'porter unicode61 remove_diacritics 2'
);
INSERT INTO search (search, rank) VALUES ('secure-delete', 1);

CREATE TABLE days (
    day INTEGER NOT NULL,
    pile TEXT NOT NULL,
    reviews INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    stars INTEGER NOT NULL,
    lessons INTEGER NOT NULL,
    PRIMARY KEY (day, pile)
) STRICT, WITHOUT ROWID;

-- A review is changed by deleting it and adding it again.
CREATE TRIGGER added AFTER INSERT ON reviews BEGIN
    INSERT INTO search (rowid, text, facets) VALUES (new.id, new.text, new.facets);
    INSERT INTO days
    VALUES (new.day, new.pile, 1, new.stars IS NOT NULL, coalesce(new.stars, 0), new.teaches)
    ON CONFLICT DO UPDATE SET
        reviews = reviews + 1, rated = rated + excluded.rated, stars = stars + excluded.stars,
        lessons = lessons + excluded.lessons;
END;

CREATE TRIGGER removed AFTER DELETE ON reviews BEGIN
    INSERT INTO search (search, rowid, text, facets) VALUES ('delete', old.id, old.text, old.facets);
    UPDATE days SET
        reviews = reviews - 1, rated = rated - (old.stars IS NOT NULL),
        stars = stars - coalesce(old.stars, 0), lessons = lessons - old.teaches
    WHERE day = old.day AND pile = old.pile;
END;

CREATE TRIGGER changed BEFORE UPDATE ON reviews BEGIN
    SELECT raise(ABORT, 'delete the review and insert it again, to keep the index and the counts');
END;

-- What was deleted for good, so that no import or restore brings it back.
CREATE TABLE erased (origin BLOB PRIMARY KEY) STRICT, WITHOUT ROWID;

-- The last for a language is the one in use; with none, its starter is.
CREATE TABLE models (
    id INTEGER PRIMARY KEY,
    language TEXT NOT NULL,
    time INTEGER NOT NULL,
    is_retrained INTEGER NOT NULL,
    about TEXT NOT NULL,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE settings (
    name TEXT NOT NULL,
    language TEXT NOT NULL,
    alert TEXT,
    keep_days INTEGER
) STRICT;
INSERT INTO settings VALUES ('', 'en', NULL, NULL);
