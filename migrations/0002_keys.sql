-- The keys by which documents find the files that they refer to: the stem in lower case, and a document's own name
-- where that differs. The daemon provides the two functions.
ALTER TABLE revisions ADD COLUMN key TEXT;
ALTER TABLE revisions ADD COLUMN name_key TEXT;
UPDATE revisions SET key = path_key(path), name_key = name_key(path, name) WHERE blob IS NOT NULL;

DROP INDEX revisions_by_name;
DROP INDEX revisions_by_stem;
CREATE INDEX revisions_by_key ON revisions (project, key, until) WHERE key IS NOT NULL;
CREATE INDEX revisions_by_name_key ON revisions (project, name_key, until) WHERE name_key IS NOT NULL;
