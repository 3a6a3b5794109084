-- Written for both databases; BLOB is read as BYTEA on PostgreSQL. Times are Unix seconds.

CREATE TABLE fights (
    id BIGINT PRIMARY KEY,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    version BIGINT NOT NULL,
    seed BLOB NOT NULL,
    dice_drawn BIGINT NOT NULL,
    warn_at DOUBLE PRECISION,
    due_at DOUBLE PRECISION,
    ended_at DOUBLE PRECISION,
    -- board_posted is the version that the board shows. It moves down when board_wanted is ahead of that.
    board_id BIGINT,
    board_wanted BIGINT NOT NULL,
    board_posted BIGINT NOT NULL,
    wear_settled INTEGER NOT NULL,
    format INTEGER NOT NULL,
    state BLOB NOT NULL
);
CREATE UNIQUE INDEX one_fight_a_channel ON fights (channel_id) WHERE ended_at IS NULL;
CREATE INDEX fights_by_server ON fights (guild_id, channel_id);

-- One row a write. Its key is the version check: two writers cannot both add the same version.
CREATE TABLE steps (
    fight_id BIGINT NOT NULL REFERENCES fights ON DELETE CASCADE,
    version BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    interaction_id BIGINT UNIQUE,
    events BLOB,
    PRIMARY KEY (fight_id, version)
);

CREATE TABLE checkpoints (
    fight_id BIGINT NOT NULL REFERENCES fights ON DELETE CASCADE,
    place BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    what TEXT NOT NULL,
    format INTEGER NOT NULL,
    state BLOB NOT NULL,
    PRIMARY KEY (fight_id, place)
);

CREATE TABLE outbox (
    fight_id BIGINT NOT NULL REFERENCES fights ON DELETE CASCADE,
    version BIGINT NOT NULL,
    part INTEGER NOT NULL,
    guild_id BIGINT NOT NULL,
    channel_id BIGINT NOT NULL,
    nonce TEXT NOT NULL,
    message BLOB NOT NULL,
    PRIMARY KEY (fight_id, version, part)
);
CREATE INDEX outbox_by_channel ON outbox (channel_id);

-- Who appears in which fight, so that a user's data can be found without reading every one.
CREATE TABLE participants (
    user_id BIGINT NOT NULL,
    fight_id BIGINT NOT NULL REFERENCES fights ON DELETE CASCADE,
    guild_id BIGINT NOT NULL,
    PRIMARY KEY (user_id, fight_id)
);
CREATE INDEX participants_by_fight ON participants (fight_id);

CREATE TABLE characters (
    user_id BIGINT NOT NULL,
    guild_id BIGINT NOT NULL,
    folded_name TEXT NOT NULL,
    name TEXT NOT NULL,
    rules TEXT NOT NULL,
    active INTEGER NOT NULL,
    wounds INTEGER NOT NULL,
    fate_spent INTEGER NOT NULL,
    format INTEGER NOT NULL,
    sheet BLOB NOT NULL,
    PRIMARY KEY (user_id, guild_id, folded_name)
);

CREATE TABLE servers (
    guild_id BIGINT PRIMARY KEY,
    defaults TEXT,
    removed_at DOUBLE PRECISION
);

CREATE TABLE synced_commands (
    application_id BIGINT PRIMARY KEY,
    digest TEXT NOT NULL
);
