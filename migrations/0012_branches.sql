-- A branch has commits, revisions, paths and drafts of its own, so it is a row of `projects`, named PROJECT@BRANCH. A
-- project's own row is its branch `main`. A branch stores only what it changed: its commits go on from `fork`, and
-- whatever it lacks is read from `parent` as that was after the commit `fork`.
ALTER TABLE projects ADD COLUMN main INTEGER REFERENCES projects; -- NULL in a project's own row, like `parent`.
ALTER TABLE projects ADD COLUMN parent INTEGER REFERENCES projects;
ALTER TABLE projects ADD COLUMN fork INTEGER NOT NULL DEFAULT 0;
ALTER TABLE projects ADD COLUMN creator TEXT;
ALTER TABLE projects ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0; -- The row stays while it is the parent of another.
CREATE INDEX branches_by_main ON projects (main, name) WHERE main IS NOT NULL;
CREATE INDEX branches_by_parent ON projects (parent, fork) WHERE parent IS NOT NULL;

-- From its commit `seq` on, `branch` contains `other` up to the commit `other_seq`. Forks and merges add rows.
CREATE TABLE ancestry (
    branch INTEGER NOT NULL REFERENCES projects,
    other INTEGER NOT NULL REFERENCES projects,
    seq INTEGER NOT NULL,
    other_seq INTEGER NOT NULL,
    PRIMARY KEY (branch, other, seq)
) STRICT, WITHOUT ROWID;
CREATE INDEX ancestry_by_other ON ancestry (other, other_seq);

-- The commits that a later merge may start from.
CREATE VIEW merge_bases (project, seq) AS
    SELECT other, other_seq FROM ancestry own
    WHERE NOT EXISTS (SELECT 1 FROM ancestry WHERE branch = own.branch AND other = own.other AND seq > own.seq);

-- A branch reads its parent at an old commit, where the indexes of the head don't help. These two do.
CREATE TABLE path_kinds (
    project INTEGER NOT NULL,
    kind TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (project, kind, path)
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO path_kinds SELECT project, kind, path FROM revisions WHERE kind IS NOT NULL;

ALTER TABLE paths ADD COLUMN gone_folded_path TEXT; -- In place of `folded_path`, when the head has no such file.
UPDATE paths SET gone_folded_path = fold_name(path) WHERE folded_path IS NULL;
CREATE INDEX gone_by_folded_path ON paths (project, gone_folded_path) WHERE gone_folded_path IS NOT NULL;

ALTER TABLE tokens ADD COLUMN branch TEXT; -- The one that a game's token reads; NULL for main.

-- Pruning also keeps every file as it was at a fork or at a merge's base.
DROP VIEW needed_revisions;
CREATE VIEW needed_revisions (project, seq, path) AS
    SELECT project, seq, path FROM release_files
    UNION ALL SELECT project, stand_in, path FROM revisions WHERE stand_in > 0
    UNION ALL SELECT project, base, path FROM drafts WHERE base > 0
    UNION ALL SELECT other, base, path FROM drafts JOIN ancestry ON branch = project WHERE base > 0
    UNION ALL SELECT project, seq, path FROM (
        SELECT project, seq, path, (SELECT min(seq) - 1 FROM revisions INDEXED BY revisions_by_path
                                    WHERE project = own.project AND path = own.path AND seq > own.seq) AS last
        FROM revisions own) lasting
    WHERE EXISTS (SELECT 1 FROM projects WHERE parent = lasting.project AND fork BETWEEN lasting.seq AND last)
    OR EXISTS (SELECT 1 FROM merge_bases WHERE project = lasting.project AND seq BETWEEN lasting.seq AND last);
