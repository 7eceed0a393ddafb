-- +goose Up

-- Which of a preset's values are secret, once a schema or the user has said so.
ALTER TABLE presets ADD COLUMN secrets BYTEA;
-- The template with which it was made, and a value that changes with each save.
ALTER TABLE presets ADD COLUMN template BYTEA;
ALTER TABLE presets ADD COLUMN revision TEXT NOT NULL DEFAULT 'first';

-- The files that an input names. They are pruned once no task, batch or schedule has them.
CREATE TABLE input_contents (
    hash    TEXT PRIMARY KEY, -- SHA-256
    content BYTEA NOT NULL -- sealed if its owner holds a secret
);
CREATE TABLE input_files (
    owner     TEXT NOT NULL, -- the id of a task, a batch or a schedule
    text_hash TEXT NOT NULL, -- of the text that stands for the file in the input
    hash      TEXT NOT NULL REFERENCES input_contents,
    PRIMARY KEY (owner, text_hash)
);
CREATE INDEX input_files_by_hash ON input_files (hash);

-- What scripts keep with GM_setValue. A script that is run from a file has values too.
CREATE TABLE script_values (
    script_id  TEXT NOT NULL,
    key_hash   TEXT NOT NULL, -- a keyed hash of the script, the profile and the key
    profile    TEXT REFERENCES profiles ON DELETE CASCADE, -- NULL for tasks without one
    updated_at BIGINT NOT NULL,
    sealed     BYTEA NOT NULL, -- the key and the value
    PRIMARY KEY (script_id, key_hash)
);

-- The login check: the page that only a logged-in visitor sees, and when it was last tried and last seen.
ALTER TABLE profiles ADD COLUMN check_url BYTEA; -- sealed
ALTER TABLE profiles ADD COLUMN checked_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE profiles ADD COLUMN worked_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE profiles ADD COLUMN check_problem TEXT NOT NULL DEFAULT '';

-- A row's attempts are the tasks with its number. While one is active, the row remembers the one before.
ALTER TABLE batch_rows ADD COLUMN earlier_task_id TEXT NOT NULL DEFAULT '';
CREATE INDEX tasks_by_row ON tasks (batch_id, batch_row) WHERE batch_id <> '';
-- The end of a wait that the site asked for, which no new delay shortens.
ALTER TABLE batches ADD COLUMN held_until BIGINT NOT NULL DEFAULT 0;
UPDATE batches SET held_until = next_at WHERE slowdown > 0;

-- The language of a channel's messages.
ALTER TABLE channels ADD COLUMN language TEXT NOT NULL DEFAULT 'en';

-- Why a channel did not take the last message that it was sent.
ALTER TABLE channels ADD COLUMN failure TEXT NOT NULL DEFAULT '';
UPDATE channels SET failure = coalesce((SELECT error FROM deliveries WHERE channel = channels.name AND attempts > 0 ORDER BY id DESC LIMIT 1), '');

-- A schedule's sheet, and what its notifications hold. The sheet's content is among its input files.
ALTER TABLE schedules ADD COLUMN options BYTEA;
CREATE TABLE schedule_runs (
    id            TEXT PRIMARY KEY, -- of its task or its batch
    schedule_id   TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
    is_batch      BOOLEAN NOT NULL,
    created_at    BIGINT NOT NULL,
    quiet         BOOLEAN NOT NULL, -- its comparison decides whether it notifies
    outdated      BOOLEAN NOT NULL DEFAULT FALSE, -- the schedule was set to other data while it ran
    compared      BOOLEAN NOT NULL DEFAULT FALSE,
    status        TEXT NOT NULL DEFAULT '', -- once it is compared
    baseline      BOOLEAN NOT NULL DEFAULT FALSE,
    change_count  INTEGER NOT NULL DEFAULT 0,
    first_changes BYTEA,
    numbers       BYTEA,
    changes       BYTEA
);
CREATE INDEX schedule_runs_by_schedule ON schedule_runs (schedule_id, id);
CREATE INDEX schedule_runs_to_compare ON schedule_runs (schedule_id, id) WHERE NOT compared;
CREATE TABLE schedule_baselines (
    schedule_id TEXT PRIMARY KEY REFERENCES schedules ON DELETE CASCADE,
    results     BYTEA NOT NULL
);

-- The profile that a row names, in a batch that has a column of them.
ALTER TABLE batch_rows ADD COLUMN profile TEXT NOT NULL DEFAULT '';
CREATE INDEX batch_rows_by_profile ON batch_rows (batch_id, profile, state, number) WHERE profile <> '';

-- Where a script's updates still come from, after a file has replaced the version from that address.
ALTER TABLE scripts ADD COLUMN update_address TEXT NOT NULL DEFAULT '';

-- Scripts that an AI client has saved. None can run until the user installs it.
CREATE TABLE drafts (
    id        TEXT PRIMARY KEY, -- from a hash of the source
    script_id TEXT NOT NULL UNIQUE,
    name      TEXT NOT NULL,
    version   TEXT NOT NULL,
    saved_at  BIGINT NOT NULL,
    source    BYTEA NOT NULL
);

-- Why a process's browser did not start at the last attempt.
ALTER TABLE workers ADD COLUMN browser_error TEXT NOT NULL DEFAULT '';

-- Who has signed in to the console.
CREATE TABLE console_sessions (
    secret_hash TEXT PRIMARY KEY, -- of the cookie, keyed with the token
    token_mark  TEXT NOT NULL,
    expires_at  BIGINT NOT NULL
);

-- What follows the first MiB of a task's data, message or file.
CREATE TABLE task_parts (
    task_id TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    name    TEXT NOT NULL,
    number  INTEGER NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (task_id, name, number)
);
