-- The paths at which a release differs from the newest one that there was when it was cut, as a JSON array. It is NULL
-- for a project's first release, and for those from before this column.
ALTER TABLE releases ADD COLUMN changed_paths TEXT;
