-- One key used to be enough to take a .json file for a play, an arsenal or model settings. A file is freed when none of
-- its revisions was one. It then has no errors, so it is no longer flagged.
CREATE TEMP TABLE judged AS
    SELECT project, revisions.seq, path, kind, coalesce(main, id) AS family, is_misjudged(path, kind, (
        SELECT group_concat(data, '') FROM (SELECT data FROM chunks WHERE chunks.blob = revisions.blob ORDER BY number)
    )) AS verdict
    FROM revisions JOIN projects ON id = project WHERE kind IN ('plays', 'arsenals', 'model-settings');

CREATE TEMP TABLE freed AS
    SELECT project, seq, path, kind, verdict FROM judged
    WHERE (family, path, kind) IN (SELECT family, path, kind FROM judged GROUP BY 1, 2, 3 HAVING min(verdict) = 1);

UPDATE revisions SET stand_in = NULL WHERE (project, seq, path) IN (SELECT project, seq, path FROM freed WHERE verdict);
UPDATE revisions SET kind = NULL, name = NULL, stem = NULL, summary = NULL, converted = 0
    WHERE (project, seq, path) IN (SELECT project, seq, path FROM freed);
UPDATE paths SET kind = NULL WHERE (project, path, kind) IN (SELECT project, path, kind FROM freed);

DROP TABLE judged;
DROP TABLE freed;
