-- One text serves SQLite and PostgreSQL. Times are Unix milliseconds; '' and 0 mean "none".
-- What scripts and users wrote is BYTEA, since PostgreSQL's text cannot hold NUL.

-- +goose Up

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- The source of scripts and libraries, by SHA-256. A "code" column elsewhere lists hashes: the script's, then its libraries'.
CREATE TABLE sources (
    hash    TEXT PRIMARY KEY,
    kept_at BIGINT NOT NULL,
    content BYTEA NOT NULL
);

CREATE TABLE downloads (
    address TEXT PRIMARY KEY,
    hash    TEXT NOT NULL
);

CREATE TABLE scripts (
    id           TEXT PRIMARY KEY,
    namespace    TEXT NOT NULL,
    name         TEXT NOT NULL,
    version      TEXT NOT NULL,
    code         TEXT NOT NULL,
    pristine     TEXT NOT NULL, -- the code as it was installed, before any edit
    origin       TEXT NOT NULL,
    sites        BYTEA NOT NULL,
    enabled      BOOLEAN NOT NULL,
    published    BOOLEAN NOT NULL,
    mcp_profile  TEXT NOT NULL,
    mcp_preset   TEXT NOT NULL,
    installed_at BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL
);

CREATE TABLE presets (
    name       TEXT PRIMARY KEY,
    updated_at BIGINT NOT NULL,
    sealed     BYTEA NOT NULL
);

CREATE TABLE profiles (
    name       TEXT PRIMARY KEY,
    revision   TEXT NOT NULL, -- changes with the state
    paused     TEXT NOT NULL DEFAULT '', -- why
    updated_at BIGINT NOT NULL,
    settings   BYTEA NOT NULL, -- sealed
    state      BYTEA NOT NULL -- sealed
);

CREATE TABLE tasks (
    id          TEXT PRIMARY KEY, -- sorts by time
    status      TEXT NOT NULL,
    source      TEXT NOT NULL,
    script_id   TEXT NOT NULL, -- '' for a script that was run from a file
    script_name TEXT NOT NULL,
    code        TEXT NOT NULL,
    tool        TEXT NOT NULL,
    profile     TEXT NOT NULL,
    site        TEXT NOT NULL,
    batch_id    TEXT NOT NULL,
    batch_row   INTEGER NOT NULL,
    schedule_id TEXT NOT NULL,
    owner       TEXT NOT NULL, -- the process that runs it
    lease_until BIGINT NOT NULL,
    job_id      BIGINT NOT NULL, -- 0 while it waits for room in its lane; -1 once it needs none
    notify      BOOLEAN NOT NULL,
    cancelling  BOOLEAN NOT NULL DEFAULT FALSE,
    error_code  TEXT NOT NULL DEFAULT '',
    summary     TEXT NOT NULL DEFAULT '', -- the start of its message, or of its error's
    warnings    INTEGER NOT NULL DEFAULT 0,
    size        BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    started_at  BIGINT NOT NULL,
    ended_at    BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX tasks_by_status ON tasks (status, id);
CREATE INDEX tasks_waiting ON tasks (site, profile, id) WHERE job_id = 0;
CREATE INDEX tasks_with_jobs ON tasks (site, profile) WHERE job_id > 0;
CREATE INDEX tasks_by_script ON tasks (script_name, id);
CREATE INDEX tasks_by_batch ON tasks (batch_id, id) WHERE batch_id <> '';
CREATE INDEX tasks_by_schedule ON tasks (schedule_id, id) WHERE schedule_id <> '';

-- What is large stands apart, so that lists and heartbeats never touch it.
CREATE TABLE task_orders (
    task_id TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    input   BYTEA NOT NULL, -- masked
    terms   BYTEA NOT NULL -- sealed if it holds a secret or variables
);

CREATE TABLE task_results (
    task_id TEXT PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    outcome BYTEA NOT NULL, -- while the task runs: its latest logs and progress
    data    BYTEA
);

CREATE TABLE task_files (
    task_id  TEXT NOT NULL REFERENCES tasks ON DELETE CASCADE,
    position INTEGER NOT NULL, -- files first, then evidence
    content  BYTEA NOT NULL,
    PRIMARY KEY (task_id, position)
);

CREATE TABLE batches (
    id          TEXT PRIMARY KEY, -- sorts by time
    script_id   TEXT NOT NULL,
    script_name TEXT NOT NULL,
    code        TEXT NOT NULL,
    file_name   TEXT NOT NULL,
    total       INTEGER NOT NULL,
    created_at  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL,
    state       TEXT NOT NULL,
    reason      TEXT NOT NULL, -- why it stopped
    serviced    BOOLEAN NOT NULL, -- workers run its rows, and not a command
    notify      BOOLEAN NOT NULL,
    concurrency INTEGER NOT NULL,
    delay       BIGINT NOT NULL,
    slowdown    BIGINT NOT NULL,
    next_at     BIGINT NOT NULL,
    failures    INTEGER NOT NULL -- in a row
);

CREATE TABLE batch_plans (
    batch_id TEXT PRIMARY KEY REFERENCES batches ON DELETE CASCADE,
    plan     BYTEA NOT NULL -- sealed if it holds a secret or variables
);

-- A row gets its task only when its turn comes, so a large batch crowds neither the queue nor the history.
CREATE TABLE batch_rows (
    batch_id   TEXT NOT NULL REFERENCES batches ON DELETE CASCADE,
    number     INTEGER NOT NULL, -- in the user's file
    state      TEXT NOT NULL DEFAULT 'pending',
    task_id    TEXT NOT NULL DEFAULT '',
    error_code TEXT NOT NULL DEFAULT '',
    warnings   INTEGER NOT NULL DEFAULT 0,
    cells      BYTEA NOT NULL, -- sealed if they hold a secret
    PRIMARY KEY (batch_id, number)
);
CREATE INDEX batch_rows_by_state ON batch_rows (batch_id, state, number);

CREATE TABLE submissions (
    name        TEXT PRIMARY KEY, -- the idempotency key
    task_id     TEXT UNIQUE REFERENCES tasks ON DELETE CASCADE,
    batch_id    TEXT UNIQUE REFERENCES batches ON DELETE CASCADE,
    fingerprint TEXT NOT NULL
);

CREATE TABLE blocks (
    profile TEXT NOT NULL REFERENCES profiles ON DELETE CASCADE,
    site    TEXT NOT NULL,
    times   INTEGER NOT NULL, -- in a row
    PRIMARY KEY (profile, site)
);

CREATE TABLE workers (
    id          TEXT PRIMARY KEY,
    kind        TEXT NOT NULL,
    host        TEXT NOT NULL,
    pid         INTEGER NOT NULL,
    version     TEXT NOT NULL,
    browser     TEXT NOT NULL,
    concurrency INTEGER NOT NULL,
    started_at  BIGINT NOT NULL,
    seen_at     BIGINT NOT NULL
);

CREATE TABLE schedules (
    id           TEXT PRIMARY KEY, -- sorts by time
    name         TEXT NOT NULL,
    script_id    TEXT NOT NULL,
    script_name  TEXT NOT NULL,
    tool         TEXT NOT NULL,
    preset       TEXT NOT NULL,
    profile      TEXT NOT NULL,
    rule         TEXT NOT NULL,
    zone         TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    next_run_at  BIGINT NOT NULL, -- 0 while it is paused, and once it has finished
    paused       BOOLEAN NOT NULL DEFAULT FALSE,
    problem      TEXT NOT NULL DEFAULT '', -- why its last firing queued no task
    last_task_id TEXT NOT NULL DEFAULT '',
    last_run_at  BIGINT NOT NULL DEFAULT 0,
    missed       BIGINT NOT NULL DEFAULT 0,
    missed_at    BIGINT NOT NULL DEFAULT 0,
    skipped      BIGINT NOT NULL DEFAULT 0,
    skipped_at   BIGINT NOT NULL DEFAULT 0,
    input        BYTEA NOT NULL, -- masked
    terms        BYTEA NOT NULL -- sealed
);
CREATE UNIQUE INDEX schedules_by_name ON schedules (name) WHERE name <> '';
CREATE INDEX schedules_due ON schedules (next_run_at) WHERE next_run_at > 0;

CREATE TABLE channels (
    name          TEXT PRIMARY KEY,
    kind          TEXT NOT NULL,
    address       TEXT NOT NULL, -- as it may be shown
    only_failures BOOLEAN NOT NULL,
    scripts       BYTEA NOT NULL,
    created_at    BIGINT NOT NULL,
    free_at       BIGINT NOT NULL, -- when its rate limit next lets a message go
    target        BYTEA NOT NULL -- sealed
);

CREATE TABLE deliveries (
    id         TEXT PRIMARY KEY, -- sorts by time
    channel    TEXT NOT NULL REFERENCES channels ON DELETE CASCADE,
    event      TEXT NOT NULL,
    subject    TEXT NOT NULL,
    detail     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    next_at    BIGINT NOT NULL, -- while it is being sent: when its sender counts as dead
    state      TEXT NOT NULL DEFAULT 'pending',
    job_id     BIGINT NOT NULL DEFAULT 0, -- -1 while it is being sent
    claims     INTEGER NOT NULL DEFAULT 0,
    attempts   INTEGER NOT NULL DEFAULT 0,
    parts_sent INTEGER NOT NULL DEFAULT 0,
    error      TEXT NOT NULL DEFAULT '',
    ended_at   BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX deliveries_waiting ON deliveries (channel, next_at, id) WHERE state = 'pending';
CREATE INDEX deliveries_under_way ON deliveries (channel) WHERE job_id <> 0;
CREATE INDEX deliveries_by_channel ON deliveries (channel, id);
CREATE INDEX deliveries_by_subject ON deliveries (subject, id);
