-- Composed and decomposed accents now fold alike. A project may hold both from before, so the index is not unique.
DROP INDEX head_by_folded_path;
UPDATE paths SET folded_path = fold_name(path) WHERE folded_path IS NOT NULL;
CREATE INDEX head_by_folded_path ON paths (project, folded_path) WHERE folded_path IS NOT NULL;

-- Keys and backups are flagged, with nothing to stand in for them. The team still reads them, and no game does.
UPDATE revisions SET stand_in = 0 WHERE blob IS NOT NULL AND kind IS NULL
    AND is_secret(path, (SELECT data FROM chunks WHERE chunks.blob = revisions.blob AND number = 0));
