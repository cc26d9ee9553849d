-- A revision is only ever added, and lasts until the next one of its path. What seldom changes is kept once for each
-- path, so that an edit touches few pages, and a list of an old commit doesn't walk the whole history.

-- Each path that has a revision.
CREATE TABLE paths (
    project INTEGER NOT NULL,
    path TEXT NOT NULL,
    folded_path TEXT, -- These two are of the file at the head, and NULL when there is none.
    kind TEXT,
    PRIMARY KEY (project, path)
) STRICT, WITHOUT ROWID;
INSERT INTO paths
    SELECT project, path, iif(blob IS NULL, NULL, folded_path), iif(blob IS NULL, NULL, kind)
    FROM (SELECT project, path, folded_path, kind, blob, max(seq) FROM revisions GROUP BY project, path);

-- The `key` and the `name_key` of every revision of a path.
CREATE TABLE path_keys (
    project INTEGER NOT NULL,
    key TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (project, key, path)
) STRICT, WITHOUT ROWID;
INSERT INTO path_keys
    SELECT project, key, path FROM revisions WHERE key IS NOT NULL
    UNION SELECT project, name_key, path FROM revisions WHERE name_key IS NOT NULL;

DROP INDEX revisions_by_key;
DROP INDEX revisions_by_name_key;
DROP INDEX head_by_path;
DROP INDEX head_by_kind;
DROP INDEX head_by_folded_path;
ALTER TABLE revisions DROP COLUMN diagnostics;
ALTER TABLE revisions DROP COLUMN folded_path;
ALTER TABLE revisions DROP COLUMN until;

CREATE INDEX head_by_path ON paths (project, path) WHERE folded_path IS NOT NULL;
CREATE INDEX head_by_kind ON paths (project, kind, path) WHERE kind IS NOT NULL;
CREATE UNIQUE INDEX head_by_folded_path ON paths (project, folded_path) WHERE folded_path IS NOT NULL;

-- Some databases of schema 3 have this table without its two keys.
CREATE TABLE released AS SELECT release, project, path, seq FROM release_files;
DROP TABLE release_files;
CREATE TABLE release_files (
    release INTEGER NOT NULL REFERENCES releases,
    project INTEGER NOT NULL,
    path TEXT NOT NULL,
    seq INTEGER NOT NULL,
    key TEXT, -- These two repeat the revision's.
    name_key TEXT,
    PRIMARY KEY (release, path),
    FOREIGN KEY (project, seq, path) REFERENCES revisions (project, seq, path)
) STRICT, WITHOUT ROWID;
INSERT INTO release_files
    SELECT release, project, path, seq, key, name_key FROM released JOIN revisions USING (project, seq, path);
DROP TABLE released;
CREATE INDEX release_files_by_key ON release_files (release, key);
CREATE INDEX release_files_by_name_key ON release_files (release, name_key) WHERE name_key IS NOT NULL;
CREATE INDEX release_files_by_revision ON release_files (project, seq, path);
