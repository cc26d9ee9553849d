-- Times are milliseconds since 1970, UTC.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Sets this database's history apart from that of any other, so that no ETag or seq of one matches in the other.
INSERT INTO settings VALUES ('epoch', lower(hex(randomblob(6))));

CREATE TABLE projects (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    seq INTEGER NOT NULL DEFAULT 0,
    created INTEGER NOT NULL
) STRICT;

CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    project INTEGER REFERENCES projects, -- NULL for every project.
    created INTEGER NOT NULL
) STRICT;

-- A browser's stand-in for a token. It has whatever rights that token has at the time.
CREATE TABLE sessions (
    hash TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Content, stored once however many files have it.
CREATE TABLE blobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sha256 TEXT UNIQUE, -- NULL until its last chunk is in.
    size INTEGER NOT NULL,
    expires INTEGER -- NULL once a commit has used it.
) STRICT;
CREATE INDEX blobs_that_expire ON blobs (expires) WHERE expires IS NOT NULL;

-- 1 MiB each, but for the last.
CREATE TABLE chunks (
    blob INTEGER NOT NULL REFERENCES blobs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (blob, number)
) STRICT;

-- The content that each project has sent. Knowing a hash gives no access to another project's.
CREATE TABLE holdings (
    blob INTEGER NOT NULL REFERENCES blobs ON DELETE CASCADE,
    project INTEGER NOT NULL REFERENCES projects,
    PRIMARY KEY (blob, project)
) STRICT, WITHOUT ROWID;

CREATE TABLE commits (
    project INTEGER NOT NULL REFERENCES projects,
    seq INTEGER NOT NULL,
    author TEXT NOT NULL,
    time INTEGER NOT NULL,
    message TEXT NOT NULL,
    PRIMARY KEY (project, seq)
) STRICT, WITHOUT ROWID;

-- What a path held from the commit `seq` up to, but not including, the commit `until`.
-- The newest revision of a file has the largest integer for `until`. A deletion has no blob, and `until` = `seq`.
CREATE TABLE revisions (
    project INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    until INTEGER NOT NULL,
    path TEXT NOT NULL,
    folded_path TEXT NOT NULL,
    blob INTEGER,
    kind TEXT,
    name TEXT,
    stem TEXT,
    converted INTEGER NOT NULL DEFAULT 0, -- Its kind's routes show it in another form than its bytes.
    summary TEXT,
    diagnostics TEXT, -- A JSON array; NULL for none.
    UNIQUE (project, seq, path),
    FOREIGN KEY (project, seq) REFERENCES commits
) STRICT;
CREATE INDEX revisions_by_path ON revisions (project, path, seq);
CREATE INDEX revisions_by_name ON revisions (project, name, until) WHERE name IS NOT NULL;
CREATE INDEX revisions_by_stem ON revisions (project, stem, until) WHERE stem IS NOT NULL;
CREATE INDEX head_by_path ON revisions (project, path) WHERE until = 9223372036854775807;
CREATE INDEX head_by_kind ON revisions (project, kind, path) WHERE until = 9223372036854775807 AND kind IS NOT NULL;
CREATE UNIQUE INDEX head_by_folded_path ON revisions (project, folded_path) WHERE until = 9223372036854775807;
