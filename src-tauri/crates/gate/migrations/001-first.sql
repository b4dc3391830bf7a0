CREATE TABLE settings (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    paused INTEGER NOT NULL DEFAULT 0,
    retention_days INTEGER DEFAULT 90,
    private_paths TEXT NOT NULL DEFAULT '[]',
    passphrase_hash TEXT,
    window_used INTEGER NOT NULL DEFAULT 0,
    -- The newest entry that the search index has seen.
    indexed INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO settings (id) VALUES (1);

CREATE TABLE bots (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    agent TEXT NOT NULL UNIQUE COLLATE NOCASE,
    name TEXT NOT NULL COLLATE NOCASE,
    level TEXT NOT NULL,
    rows TEXT NOT NULL DEFAULT '{}',
    notifications INTEGER NOT NULL DEFAULT 1,
    last_heard INTEGER,
    command_allowed INTEGER NOT NULL DEFAULT 0,
    after_denial INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE threads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    bot INTEGER NOT NULL REFERENCES bots,
    -- How actions find it: by the agent's id for the conversation, or else by their folder.
    key TEXT NOT NULL,
    title TEXT,
    folder TEXT NOT NULL,
    level TEXT NOT NULL,
    ask_each_action INTEGER NOT NULL DEFAULT 0,
    sites TEXT NOT NULL DEFAULT '[]',
    turns TEXT NOT NULL DEFAULT '{}',
    ended INTEGER NOT NULL DEFAULT 0,
    last_active INTEGER NOT NULL,
    UNIQUE (bot, key)
) STRICT;
CREATE INDEX threads_by_activity ON threads (last_active);

CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    thread INTEGER NOT NULL REFERENCES threads,
    bot INTEGER NOT NULL,
    at INTEGER NOT NULL,
    type TEXT NOT NULL CHECK (type IN ('prompt', 'reply', 'note', 'action')),
    status TEXT,
    asked INTEGER NOT NULL DEFAULT 0,
    -- Plain text, or an action's gist as JSON.
    gist TEXT NOT NULL,
    -- An action's details as JSON. Last, so that lists never read past it.
    details TEXT
) STRICT;
CREATE INDEX entries_by_thread ON entries (thread);
CREATE INDEX entries_asked ON entries (bot) WHERE asked;
CREATE INDEX entries_held ON entries (status) WHERE status != 'allowed';

CREATE VIRTUAL TABLE search USING fts5 (text, content = '', contentless_delete = 1);

CREATE TABLE rules (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    rule TEXT NOT NULL UNIQUE,
    enabled INTEGER NOT NULL DEFAULT 1,
    session INTEGER NOT NULL,
    created INTEGER NOT NULL
) STRICT;

-- Only a space that was customized has a row.
CREATE TABLE spaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    folder TEXT NOT NULL UNIQUE,
    level TEXT NOT NULL
) STRICT;

CREATE TABLE tools (
    -- Empty for an agent's own tool.
    app TEXT NOT NULL COLLATE NOCASE,
    name TEXT NOT NULL,
    -- What is known of it, as JSON: its definition, and the person's correction.
    facts TEXT NOT NULL DEFAULT '{}',
    changed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (app, name)
) STRICT;

CREATE TABLE limits (access_limit TEXT PRIMARY KEY) STRICT;
