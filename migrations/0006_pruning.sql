-- The oldest commit that can be read whole.
ALTER TABLE projects ADD COLUMN oldest INTEGER NOT NULL DEFAULT 0;

CREATE INDEX revisions_by_blob ON revisions (blob, project) WHERE blob IS NOT NULL;
CREATE INDEX revisions_by_stand_in ON revisions (project, stand_in, path) WHERE stand_in > 0;
