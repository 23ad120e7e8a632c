-- GUIDs are stored as signed 64-bit numbers, which both databases have.
CREATE TABLE port_lid (
    subnet    TEXT    NOT NULL,
    port_guid BIGINT  NOT NULL,
    lid       INTEGER NOT NULL,
    PRIMARY KEY (subnet, port_guid),
    UNIQUE (subnet, lid)
);
