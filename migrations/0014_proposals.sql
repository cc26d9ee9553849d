-- A request to merge a branch into main.
CREATE TABLE proposals (
    id INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES projects,
    number INTEGER NOT NULL, -- From 1 in each project. The API calls it the id.
    branch INTEGER REFERENCES projects ON DELETE SET NULL,
    branch_name TEXT NOT NULL,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    author TEXT NOT NULL,
    created INTEGER NOT NULL,
    state TEXT NOT NULL, -- 'open', 'merged' or 'closed'. The rest is NULL while it is open.
    ended_by TEXT,
    ended INTEGER,
    head TEXT, -- The id of the branch's newest commit when it ended.
    merge_seq INTEGER, -- The commit that it made on main.
    UNIQUE (project, number)
) STRICT;
CREATE INDEX proposals_by_branch ON proposals (branch);

CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    proposal INTEGER NOT NULL REFERENCES proposals,
    author TEXT NOT NULL,
    time INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX comments_by_proposal ON comments (proposal);

-- An approval is of one commit, so it stops counting when the branch moves on.
CREATE TABLE approvals (
    proposal INTEGER NOT NULL REFERENCES proposals,
    owner_id TEXT NOT NULL,
    name TEXT NOT NULL,
    time INTEGER NOT NULL,
    head TEXT NOT NULL,
    PRIMARY KEY (proposal, owner_id)
) STRICT, WITHOUT ROWID;

-- With a row here, main takes only the merges of proposals.
CREATE TABLE protections (
    project INTEGER PRIMARY KEY REFERENCES projects,
    approvals INTEGER NOT NULL,
    checks INTEGER NOT NULL
) STRICT;

-- A channel that has rows here is moved only by those whom they name. Each has a row for nobody, whose `owner_id` is
-- '', so that it stays protected when the last of them is removed.
CREATE TABLE channel_movers (
    project INTEGER NOT NULL REFERENCES projects,
    channel TEXT NOT NULL COLLATE NOCASE,
    owner_id TEXT NOT NULL,
    PRIMARY KEY (project, channel, owner_id)
) STRICT, WITHOUT ROWID;
