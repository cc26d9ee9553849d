-- A server that is put back from a copy of its folder uses commit numbers again. A commit's hash covers the hash before
-- it, so it tells one history from another.
ALTER TABLE commits ADD COLUMN hash TEXT;

-- All that is left of a commit after pruning.
CREATE TABLE pruned_commits (
    project INTEGER NOT NULL REFERENCES projects,
    seq INTEGER NOT NULL,
    hash TEXT NOT NULL,
    PRIMARY KEY (project, seq)
) STRICT, WITHOUT ROWID;

-- Nothing here is random, so copies of one database give the commits that they share the same hashes.
WITH RECURSIVE chain (project, seq, hash) AS (
    SELECT id, 0, created FROM projects
    UNION ALL
    SELECT chain.project, chain.seq + 1, short_hash(json_array(chain.hash, time, author, message, (
        SELECT json_group_array(json_array(path, sha256)) FROM (
            SELECT path, sha256 FROM revisions LEFT JOIN blobs ON blobs.id = blob
            WHERE revisions.project = chain.project AND revisions.seq = chain.seq + 1 ORDER BY path))))
    FROM chain JOIN projects ON projects.id = chain.project
    LEFT JOIN commits ON commits.project = chain.project AND commits.seq = chain.seq + 1
    WHERE chain.seq < projects.seq
)
INSERT INTO pruned_commits SELECT project, seq, hash FROM chain WHERE seq > 0;
UPDATE commits SET hash = (SELECT hash FROM pruned_commits WHERE project = commits.project AND seq = commits.seq);
DELETE FROM pruned_commits WHERE (project, seq) IN (SELECT project, seq FROM commits);

CREATE TRIGGER keep_commit_hash AFTER DELETE ON commits BEGIN
    INSERT INTO pruned_commits VALUES (old.project, old.seq, old.hash);
END;

-- The revisions up to this commit have ETags with no hash in them, which clients may have stored.
ALTER TABLE projects ADD COLUMN last_plain_etag INTEGER NOT NULL DEFAULT 0;
UPDATE projects SET last_plain_etag = seq;

-- How far each project had come when a run of the server ended. The setting `run` names the one that has not.
CREATE TABLE runs (
    name TEXT NOT NULL,
    project INTEGER NOT NULL REFERENCES projects,
    seq INTEGER NOT NULL,
    number INTEGER NOT NULL, -- Counts the runs, so that the oldest can be dropped.
    PRIMARY KEY (name, project)
) STRICT, WITHOUT ROWID;
