CREATE TABLE webhooks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES projects,
    url TEXT NOT NULL,
    secret TEXT NOT NULL, -- As it is, since signing needs it.
    events INTEGER NOT NULL, -- 1 for commits, 2 for releases, 4 for channels.
    active INTEGER NOT NULL,
    created INTEGER NOT NULL
) STRICT;

CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    webhook INTEGER NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    event TEXT NOT NULL,
    created INTEGER NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    next_attempt INTEGER, -- NULL once it is delivered or given up.
    status INTEGER,
    error TEXT, -- Of the last attempt.
    payload TEXT NOT NULL
) STRICT;
CREATE INDEX deliveries_by_webhook ON deliveries (webhook, id);
CREATE INDEX deliveries_that_wait ON deliveries (webhook, next_attempt) WHERE next_attempt IS NOT NULL;
