-- The id of a row of `stations`.
ALTER TABLE reviews ADD station INTEGER;
-- The code of the model that knows the text.
ALTER TABLE reviews ADD language TEXT;
-- JSON: the topics in the text, before stars, labels and corrections apply.
ALTER TABLE reviews ADD detected_topics TEXT;
-- JSON: the owner's polarity for each corrected topic, or null to remove it.
ALTER TABLE reviews ADD topic_corrections TEXT;
-- A JSON array: the resulting topics, with their polarities, and a complaint's phrases.
ALTER TABLE reviews ADD mentions TEXT;
-- JSON: the Unix time and the note.
ALTER TABLE reviews ADD resolution TEXT;

DROP INDEX training_examples;
CREATE INDEX training_examples ON reviews (language, label IS NULL, id DESC) WHERE teaches;

-- A JSON array of codes. NULL enables every built-in language.
ALTER TABLE settings ADD languages TEXT;
ALTER TABLE settings ADD startup_languages TEXT;
-- JSON: the question for each language code.
ALTER TABLE settings ADD questions TEXT;
ALTER TABLE settings ADD public_url TEXT;
ALTER TABLE settings ADD summary_hour INTEGER;
ALTER TABLE settings ADD shares_review_text INTEGER NOT NULL DEFAULT 0;

-- Removed stations and topics keep their rows, so that a restore does not add them again.
CREATE TABLE stations (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    is_removed INTEGER NOT NULL
) STRICT;

CREATE TABLE owner_topics (
    id TEXT PRIMARY KEY,
    -- NULL if the topic is removed.
    name TEXT,
    -- One phrase on each line.
    examples TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Reviews from `before_id` on have the topics of the models with this fingerprint. `before_id` is
-- NULL once all do.
CREATE TABLE backfill (
    fingerprint BLOB,
    before_id INTEGER,
    review_count INTEGER NOT NULL
) STRICT;
INSERT INTO backfill VALUES (NULL, NULL, 0);

DROP TRIGGER added;
DROP TRIGGER removed;
DROP TRIGGER changed;

-- In the daily counts, station 0 stands for none.
ALTER TABLE days RENAME TO days_without_stations;
CREATE TABLE days (
    day INTEGER NOT NULL,
    pile TEXT NOT NULL,
    reviews INTEGER NOT NULL,
    rated INTEGER NOT NULL,
    stars INTEGER NOT NULL,
    lessons INTEGER NOT NULL,
    station INTEGER NOT NULL,
    PRIMARY KEY (day, pile, station)
) STRICT, WITHOUT ROWID;
INSERT INTO days SELECT *, 0 FROM days_without_stations;
DROP TABLE days_without_stations;

CREATE TABLE topic_days (
    topic TEXT NOT NULL,
    day INTEGER NOT NULL,
    station INTEGER NOT NULL,
    complaints INTEGER NOT NULL,
    unresolved INTEGER NOT NULL,
    praise INTEGER NOT NULL,
    PRIMARY KEY (topic, day, station)
) STRICT, WITHOUT ROWID;

CREATE TABLE phrase_days (
    topic TEXT NOT NULL,
    day INTEGER NOT NULL,
    phrase TEXT NOT NULL,
    station INTEGER NOT NULL,
    complaints INTEGER NOT NULL,
    PRIMARY KEY (topic, day, phrase, station)
) STRICT, WITHOUT ROWID;
CREATE INDEX phrase_days_by_phrase ON phrase_days (topic, phrase, day, station, complaints);

-- Inserting into this view adds a review's mentions to the daily counts, or with a `delta` of -1
-- subtracts them.
CREATE VIEW mention_deltas (day, station, resolution, mentions, delta) AS SELECT 0, 0, 0, 0, 0 WHERE 0;

CREATE TRIGGER count_mentions INSTEAD OF INSERT ON mention_deltas WHEN new.mentions IS NOT NULL BEGIN
    INSERT INTO topic_days
    SELECT
        value ->> 'topic', new.day, coalesce(new.station, 0),
        new.delta * (value ->> 'polarity' = 'complaint'),
        new.delta * (value ->> 'polarity' = 'complaint' AND new.resolution IS NULL),
        new.delta * (value ->> 'polarity' = 'praise')
    FROM json_each(new.mentions) WHERE value ->> 'polarity' <> 'neutral'
    ON CONFLICT DO UPDATE SET
        complaints = complaints + excluded.complaints,
        unresolved = unresolved + excluded.unresolved, praise = praise + excluded.praise;
    INSERT INTO phrase_days
    SELECT
        mention.value ->> 'topic', new.day, phrase.value ->> 'key', coalesce(new.station, 0),
        new.delta
    FROM json_each(new.mentions) AS mention, json_each(mention.value, '$.phrases') AS phrase WHERE true
    ON CONFLICT DO UPDATE SET complaints = complaints + excluded.complaints;
END;

-- A phrase is review text, so it is deleted with its last review.
CREATE TRIGGER remove_unused_phrase AFTER UPDATE ON phrase_days WHEN new.complaints = 0 BEGIN
    DELETE FROM phrase_days
    WHERE (topic, day, phrase, station) = (new.topic, new.day, new.phrase, new.station);
END;

-- The kiosk registers review_facets() and mention_facets(). Both are empty for a review of version
-- 2, so its index entries stay valid.
CREATE TRIGGER added AFTER INSERT ON reviews BEGIN
    INSERT INTO search (rowid, terms, facets) VALUES (
        new.id, index_terms(new.text),
        new.facets || review_facets(new.station, new.resolution, new.topic_corrections)
            || mention_facets(new.mentions)
    );
    INSERT INTO days VALUES (
        new.day, new.pile, 1, new.stars IS NOT NULL, coalesce(new.stars, 0), new.teaches,
        coalesce(new.station, 0)
    ) ON CONFLICT DO UPDATE SET
        reviews = reviews + 1, rated = rated + excluded.rated, stars = stars + excluded.stars,
        lessons = lessons + excluded.lessons;
    INSERT INTO mention_deltas VALUES (new.day, new.station, new.resolution, new.mentions, 1);
END;

CREATE TRIGGER removed AFTER DELETE ON reviews BEGIN
    INSERT INTO search (search, rowid, terms, facets) VALUES (
        'delete', old.id, index_terms(old.text),
        old.facets || review_facets(old.station, old.resolution, old.topic_corrections)
            || mention_facets(old.mentions)
    );
    UPDATE days SET
        reviews = reviews - 1, rated = rated - (old.stars IS NOT NULL),
        stars = stars - coalesce(old.stars, 0), lessons = lessons - old.teaches
    WHERE day = old.day AND pile = old.pile AND station = coalesce(old.station, 0);
    INSERT INTO mention_deltas VALUES (old.day, old.station, old.resolution, old.mentions, -1);
END;

-- The backfill updates in place, since deleting a whole text from the index is slow. A contentless
-- index accepts further terms for a row id.
CREATE TRIGGER reclassified AFTER UPDATE OF mentions ON reviews
WHEN old.mentions IS NOT new.mentions BEGIN
    INSERT INTO search (search, rowid, terms, facets)
    SELECT 'delete', old.id, '', mention_facets(old.mentions) WHERE old.mentions IS NOT NULL;
    INSERT INTO search (rowid, terms, facets) VALUES (new.id, '', mention_facets(new.mentions));
    INSERT INTO mention_deltas VALUES
        (old.day, old.station, old.resolution, old.mentions, -1),
        (new.day, new.station, new.resolution, new.mentions, 1);
END;

CREATE TRIGGER changed BEFORE UPDATE OF
    id, origin, source, day, text, stars, verdict, probability, reason, marks, label, is_burst, pile,
    negative_probability, import_id, cell_hashes, previous, station, topic_corrections, resolution
ON reviews BEGIN
    SELECT raise(ABORT, 'delete the review and insert it again, to keep the index and the counts');
END;
