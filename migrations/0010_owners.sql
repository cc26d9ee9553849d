-- Names are not unique among tokens, and a removed person's can be taken again. So what somebody holds has their identity
-- beside their name: 'person/ID', 'token/ID', 'admin' for BACKLOT_ADMIN_TOKEN, or '' for nobody.
ALTER TABLE locks ADD COLUMN owner_id TEXT NOT NULL DEFAULT '';
ALTER TABLE drafts ADD COLUMN owner_id TEXT NOT NULL DEFAULT '';
ALTER TABLE invitations ADD COLUMN author_id TEXT NOT NULL DEFAULT '';

-- A name meant the person who has it, or else the one token of that name that may write there. What is left to nobody
-- stays as it is until an administrator breaks it or hands it over.
CREATE VIEW holders (project, name, identity) AS
    SELECT projects.id, named.name, coalesce(
        (SELECT 'person/' || id FROM people WHERE people.name = named.name),
        (SELECT iif(count(*) = 1, 'token/' || id, iif(count(*) = 0 AND named.name = 'admin', 'admin', '')) FROM tokens
         WHERE tokens.name = named.name AND person IS NULL AND role IN ('admin', 'editor')
         AND ifnull(project, projects.id) = projects.id))
    FROM projects, (SELECT owner AS name FROM locks UNION SELECT owner FROM drafts) named;
UPDATE locks SET owner_id = (SELECT identity FROM holders WHERE project = locks.project AND name = owner);
UPDATE drafts SET owner_id = (SELECT identity FROM holders WHERE project = drafts.project AND name = owner);
DROP VIEW holders;

UPDATE invitations SET author_id = coalesce(
    (SELECT 'person/' || id FROM people WHERE name = author),
    (SELECT iif(count(*) = 1, 'token/' || id, '') FROM tokens WHERE name = author AND person IS NULL AND role = 'admin'));

-- Where each person has signed in from. Other people's wrong passwords don't hold them up there.
CREATE TABLE known_addresses (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    address TEXT NOT NULL, -- For IPv6, its first 64 bits.
    time INTEGER NOT NULL,
    PRIMARY KEY (person, address)
) STRICT, WITHOUT ROWID;

-- Wrong passwords are now counted by name, by address and by the two together. This is the hash of any of those.
DELETE FROM guesses;
ALTER TABLE guesses RENAME COLUMN name_hash TO hash;
