-- A draft's side file is a row of its own, so that pruning keeps its base too. It goes with the row that it names.
ALTER TABLE drafts ADD COLUMN side_of INTEGER REFERENCES drafts ON DELETE CASCADE;
CREATE INDEX drafts_by_side_of ON drafts (side_of) WHERE side_of IS NOT NULL;
