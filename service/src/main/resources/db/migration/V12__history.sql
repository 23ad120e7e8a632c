-- The managers that have written to a subnet's history, and how far. Their peers poll these rows.
CREATE TABLE history_writer (
    subnet        TEXT   NOT NULL,
    manager       BIGINT NOT NULL,
    last_event_id BIGINT NOT NULL,
    fabric_writes BIGINT NOT NULL,
    PRIMARY KEY (subnet, manager)
);

CREATE TABLE event (
    subnet     TEXT   NOT NULL,
    manager    BIGINT NOT NULL,
    id         BIGINT NOT NULL,
    millis     BIGINT NOT NULL,
    type       TEXT   NOT NULL,
    severity   TEXT   NOT NULL,
    retention  TEXT   NOT NULL,
    actor      TEXT   NOT NULL,
    -- Set for an audit entry that was stored with its change.
    change_id  BIGINT,
    job        TEXT   NOT NULL,
    -- P_Keys, and ports as GUID-NUMBER, with spaces between.
    partitions TEXT   NOT NULL,
    message    TEXT   NOT NULL,
    ports      TEXT   NOT NULL,
    -- The report of the sweep that the event ends, as JSON; or empty.
    sweep      TEXT   NOT NULL,
    PRIMARY KEY (subnet, manager, id)
);

CREATE INDEX event_by_retention ON event (subnet, retention, id);
CREATE UNIQUE INDEX event_by_change ON event (subnet, change_id);

-- An audit entry is written here in the transaction of its change, with the id 0, and moves to event once it has one.
CREATE TABLE pending_event (
    subnet     TEXT   NOT NULL,
    manager    BIGINT NOT NULL,
    id         BIGINT NOT NULL,
    millis     BIGINT NOT NULL,
    type       TEXT   NOT NULL,
    severity   TEXT   NOT NULL,
    retention  TEXT   NOT NULL,
    actor      TEXT   NOT NULL,
    change_id  BIGINT NOT NULL,
    job        TEXT   NOT NULL,
    partitions TEXT   NOT NULL,
    message    TEXT   NOT NULL,
    ports      TEXT   NOT NULL,
    sweep      TEXT   NOT NULL,
    PRIMARY KEY (subnet, change_id)
);

CREATE TABLE seen_node (
    subnet         TEXT   NOT NULL,
    guid           BIGINT NOT NULL,
    -- NULL while it is in the fabric.
    missing_millis BIGINT,
    type           TEXT   NOT NULL,
    port_count     INTEGER NOT NULL,
    -- A JSON string.
    description    TEXT   NOT NULL,
    -- A line for each port: its number, GUID, width and speed, the port at the other end, and "counted" at the
    -- first end of a link whose error counters have been read.
    ports          TEXT   NOT NULL,
    PRIMARY KEY (subnet, guid)
);

-- The links that have been down, slow, erroring, congested or held, or whose error counters are not zero, each with
-- its episodes and those counts as JSON.
CREATE TABLE link_record (
    subnet  TEXT    NOT NULL,
    a_guid  BIGINT  NOT NULL,
    a_port  INTEGER NOT NULL,
    b_guid  BIGINT  NOT NULL,
    b_port  INTEGER NOT NULL,
    content TEXT    NOT NULL,
    PRIMARY KEY (subnet, a_guid, a_port, b_guid, b_port)
);
