-- Whose work a branch's commit holds, where `commits` doesn't say: it merged another branch, which may since have been
-- deleted, or it was pruned. Their approvals don't count for that work.
CREATE TABLE contributors (
    branch INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (branch, seq, name)
) STRICT, WITHOUT ROWID;

-- The commits of branches, but for those that took in main's changes, which make nobody an author.
CREATE VIEW branch_authors (branch, seq, name) AS
    SELECT project, commits.seq, author FROM commits JOIN projects ON id = project
    WHERE main IS NOT NULL AND NOT EXISTS
        (SELECT 1 FROM ancestry WHERE branch = project AND other = main AND ancestry.seq = commits.seq);

CREATE TRIGGER keep_contributor BEFORE DELETE ON commits BEGIN
    INSERT OR IGNORE INTO contributors SELECT * FROM branch_authors WHERE branch = old.project AND seq = old.seq;
END;
