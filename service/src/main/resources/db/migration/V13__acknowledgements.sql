CREATE TABLE acknowledgement (
    subnet        TEXT    NOT NULL,
    -- The first of its places.
    node_guid     BIGINT  NOT NULL,
    port          INTEGER NOT NULL,
    -- LINK, SWITCH or HOST.
    target        TEXT    NOT NULL,
    subject       TEXT    NOT NULL,
    reason        TEXT    NOT NULL,
    creator       TEXT    NOT NULL,
    create_millis BIGINT  NOT NULL,
    expire_millis BIGINT  NOT NULL,
    revision      BIGINT  NOT NULL,
    -- A node GUID and a port number on each line. Port 0 stands for the whole node.
    places        TEXT    NOT NULL,
    PRIMARY KEY (subnet, node_guid, port)
);
