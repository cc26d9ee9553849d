-- NULL but in a draft, which is a revision that was stored with errors. There it is the seq of the path's last good
-- revision, which games and releases get in its place, or 0 when there is none.
ALTER TABLE revisions ADD COLUMN stand_in INTEGER;

CREATE TABLE releases (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects,
    name TEXT NOT NULL COLLATE NOCASE,
    seq INTEGER NOT NULL, -- The commit that its files were taken from; in a hotfix, those that were replaced.
    base TEXT,
    notes TEXT NOT NULL,
    author TEXT NOT NULL,
    time INTEGER NOT NULL,
    file_count INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0, -- The row stays, so that a name never comes to mean other bytes.
    UNIQUE (project, name)
) STRICT;

CREATE TABLE release_files (
    release INTEGER NOT NULL REFERENCES releases,
    project INTEGER NOT NULL,
    path TEXT NOT NULL,
    seq INTEGER NOT NULL,
    key TEXT, -- These two repeat the revision's, so that finding a file doesn't walk its history.
    name_key TEXT,
    PRIMARY KEY (release, path),
    FOREIGN KEY (project, seq, path) REFERENCES revisions (project, seq, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX release_files_by_key ON release_files (release, key);
CREATE INDEX release_files_by_name_key ON release_files (release, name_key) WHERE name_key IS NOT NULL;
CREATE INDEX release_files_by_revision ON release_files (project, seq, path);

-- A channel is where its newest move left it.
CREATE TABLE moves (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects,
    channel TEXT NOT NULL COLLATE NOCASE,
    release INTEGER NOT NULL REFERENCES releases,
    previous INTEGER, -- The move that a rollback returns to.
    action TEXT NOT NULL,
    author TEXT NOT NULL,
    time INTEGER NOT NULL
) STRICT;
CREATE INDEX moves_by_channel ON moves (project, channel, id);

CREATE TABLE locks (
    project INTEGER NOT NULL REFERENCES projects,
    folded_path TEXT NOT NULL,
    path TEXT NOT NULL,
    owner TEXT NOT NULL,
    note TEXT NOT NULL,
    created INTEGER NOT NULL,
    expires INTEGER NOT NULL,
    PRIMARY KEY (project, folded_path)
) STRICT, WITHOUT ROWID;

-- Edits that are put aside, outside history.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects,
    path TEXT NOT NULL,
    base INTEGER NOT NULL, -- The revision that was edited; 0 for a new file.
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    owner TEXT NOT NULL,
    time INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX drafts_by_project ON drafts (project, id);

-- The revisions that pruning must keep, however old they are.
CREATE VIEW needed_revisions (project, seq, path) AS
    SELECT project, seq, path FROM release_files
    UNION ALL SELECT project, stand_in, path FROM revisions WHERE stand_in > 0
    UNION ALL SELECT project, base, path FROM drafts WHERE base > 0;
