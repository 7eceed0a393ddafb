-- +goose Up

-- Which of a preset's values are secret, once a schema or the user has said so.
ALTER TABLE presets ADD COLUMN secrets BYTEA;
-- The template with which it was made, and a value that changes with each save.
ALTER TABLE presets ADD COLUMN template BYTEA;
ALTER TABLE presets ADD COLUMN revision TEXT NOT NULL DEFAULT 'first';

-- The login check: the page that only a logged-in visitor sees, and when it was last tried and last seen.
ALTER TABLE profiles ADD COLUMN check_url BYTEA; -- sealed
ALTER TABLE profiles ADD COLUMN checked_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE profiles ADD COLUMN worked_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE profiles ADD COLUMN check_problem TEXT NOT NULL DEFAULT '';
