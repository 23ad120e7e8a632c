CREATE TABLE drain (
    subnet        TEXT    NOT NULL,
    node_guid     BIGINT  NOT NULL,
    -- Port 0 stands for the whole switch.
    port          INTEGER NOT NULL,
    forced        BOOLEAN NOT NULL,
    reason        TEXT    NOT NULL,
    creator       TEXT    NOT NULL,
    create_millis BIGINT  NOT NULL,
    PRIMARY KEY (subnet, node_guid, port)
);
