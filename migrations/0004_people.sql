CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL UNIQUE,
    password TEXT NOT NULL, -- A hash, with its method, its cost and its salt.
    role TEXT, -- For every project; NULL for none.
    created INTEGER NOT NULL,
    last_sign_in INTEGER NOT NULL
) STRICT;

CREATE TABLE members (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    project INTEGER NOT NULL REFERENCES projects,
    role TEXT NOT NULL,
    PRIMARY KEY (person, project)
) STRICT, WITHOUT ROWID;

-- With a role it makes an account, and with a person it sets their password.
CREATE TABLE invitations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    role TEXT,
    project INTEGER REFERENCES projects,
    person INTEGER REFERENCES people ON DELETE CASCADE,
    note TEXT NOT NULL,
    author TEXT NOT NULL,
    expires INTEGER NOT NULL
) STRICT;

-- Passwords tried since the last right one. The name is hashed, since people type passwords into the wrong box.
CREATE TABLE guesses (
    name_hash TEXT PRIMARY KEY,
    count INTEGER NOT NULL,
    time INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE audit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    actor TEXT NOT NULL,
    address TEXT,
    action TEXT NOT NULL,
    project TEXT,
    detail TEXT NOT NULL
) STRICT;

ALTER TABLE tokens ADD COLUMN expires INTEGER;
ALTER TABLE tokens ADD COLUMN channel TEXT; -- What a game's token reads; NULL for the head.
ALTER TABLE tokens ADD COLUMN person INTEGER REFERENCES people ON DELETE CASCADE;

-- Set when the session began with a password. Its token_hash is then empty.
ALTER TABLE sessions ADD COLUMN person INTEGER REFERENCES people ON DELETE CASCADE;
