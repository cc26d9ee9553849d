-- What games send when a tester reports a bug. It is apart from the project's files, so no release has it.
CREATE TABLE captures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects,
    name TEXT NOT NULL, -- The game's id for it.
    sender TEXT NOT NULL,
    time INTEGER NOT NULL,
    size INTEGER NOT NULL, -- Of its note and its recordings.
    recording_count INTEGER NOT NULL,
    UNIQUE (project, name)
) STRICT;
CREATE INDEX captures_by_project ON captures (project, id);

-- Apart, so that counting a project's captures reads no note.
CREATE TABLE capture_notes (
    capture INTEGER PRIMARY KEY REFERENCES captures ON DELETE CASCADE,
    note TEXT NOT NULL
) STRICT;

CREATE TABLE capture_recordings (
    capture INTEGER NOT NULL REFERENCES captures ON DELETE CASCADE,
    instance TEXT NOT NULL,
    graph TEXT, -- These two repeat the recording's fields.
    game TEXT,
    bytes BLOB NOT NULL,
    UNIQUE (capture, instance)
) STRICT;

-- Before this schema a capture was the files captures/NAME/INSTANCE.recording. Those that the head or a release has move
-- here, each at its newest revision. History keeps them until it is pruned.
CREATE TABLE moved AS
    SELECT project, path, max(seq) AS seq, max(is_at_head) AS is_at_head, substr(path, 10) AS rest
    FROM (SELECT project, path, seq, 0 AS is_at_head FROM release_files WHERE path GLOB 'captures/*'
          UNION ALL
          SELECT project, path, (SELECT max(seq) FROM revisions INDEXED BY revisions_by_path
                                 WHERE project = paths.project AND path = paths.path), 1
          FROM paths WHERE path GLOB 'captures/*' AND folded_path IS NOT NULL)
    WHERE path LIKE '%.recording' GROUP BY project, path;

CREATE TABLE moved_recordings AS
    SELECT project, path,
           iif(instr(rest, '/'), substr(rest, 1, instr(rest, '/') - 1), rest) AS name,
           substr(substr(rest, 1, length(rest) - 10), instr(rest, '/') + 1) AS instance,
           (SELECT min(seq) FROM revisions every INDEXED BY revisions_by_path
            WHERE every.project = moved.project AND every.path = moved.path) AS sent,
           (SELECT ifnull(group_concat(data, ''), '')
            FROM (SELECT data FROM chunks WHERE chunks.blob = revisions.blob ORDER BY number)) AS text
    FROM moved JOIN revisions USING (project, path, seq);
CREATE INDEX moved_by_name ON moved_recordings (project, name);

INSERT INTO captures (project, name, sender, time, size, recording_count)
    SELECT project, name, author, time, size, count
    FROM (SELECT project, name, min(sent) AS seq, sum(length(CAST(text AS BLOB))) AS size, count(*) AS count
          FROM moved_recordings GROUP BY project, name)
    JOIN commits USING (project, seq) ORDER BY project, seq;

-- The commit's message has the note, unless that was long. The recordings of the link library have it too.
INSERT INTO capture_notes
    SELECT id, coalesce(iif(message GLOB 'Capture *: *', nullif(substr(message, instr(message, ': ') + 2), 'see its note'), NULL),
                        iif(json_valid(text), json_extract(text, '$.note'), NULL), '')
    FROM (SELECT id, project, min(sent) AS seq, text FROM captures JOIN moved_recordings USING (project, name) GROUP BY id)
    JOIN commits USING (project, seq);

INSERT OR IGNORE INTO capture_recordings
    SELECT id, instance, iif(json_valid(text), json_extract(text, '$.graph'), NULL), iif(json_valid(text), json_extract(text, '$.game'), NULL),
           CAST(text AS BLOB)
    FROM moved_recordings JOIN captures USING (project, name) ORDER BY id, path;

-- Any player's token could read them from a release, so this is the one change that a release ever sees.
INSERT INTO audit (time, actor, action, project, detail)
    SELECT strftime('%s') * 1000, '', 'release.changed', projects.name,
           format('%s: the recordings of captures were moved out, %d in all.', releases.name, count(*))
    FROM moved JOIN release_files USING (project, path) JOIN releases ON releases.id = release
    JOIN projects ON projects.id = moved.project GROUP BY release;
DELETE FROM release_files WHERE path GLOB 'captures/*' AND path LIKE '%.recording';
UPDATE releases SET file_count = (SELECT count(*) FROM release_files WHERE release = releases.id) WHERE NOT deleted;

-- One commit takes them out of the head, so that folders and editors follow as they would any deletion.
DELETE FROM moved WHERE NOT is_at_head;
UPDATE projects SET seq = seq + 1 WHERE id IN (SELECT project FROM moved);
INSERT INTO commits (project, seq, author, time, message, hash)
    SELECT id, seq, 'Backlot', strftime('%s') * 1000, 'Move captures out of the files, to the Captures page',
           short_hash('captures after ' || (SELECT hash FROM commits WHERE project = id AND seq = projects.seq - 1))
    FROM projects WHERE id IN (SELECT project FROM moved);
INSERT INTO revisions (project, seq, path, kind)
    SELECT project, projects.seq, path, 'recordings' FROM moved JOIN projects ON id = project;
UPDATE paths SET folded_path = NULL, kind = NULL WHERE (project, path) IN (SELECT project, path FROM moved);

DROP TABLE moved_recordings;
DROP TABLE moved;
