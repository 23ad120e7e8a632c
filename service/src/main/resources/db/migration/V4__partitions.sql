-- A row outlives its partition, since the key may still be in the table of a port that is away.
CREATE TABLE partition_claim (
    subnet TEXT    NOT NULL,
    p_key  INTEGER NOT NULL,
    PRIMARY KEY (subnet, p_key)
);

-- The definition is in the syntax of partitions.conf, without members.
CREATE TABLE partition_definition (
    subnet     TEXT    NOT NULL,
    p_key      INTEGER NOT NULL,
    definition TEXT    NOT NULL,
    PRIMARY KEY (subnet, p_key)
);

CREATE TABLE partition_member (
    subnet TEXT    NOT NULL,
    p_key  INTEGER NOT NULL,
    ports  TEXT    NOT NULL,
    access TEXT    NOT NULL,
    index0 BOOLEAN NOT NULL,
    host   TEXT    NOT NULL,
    PRIMARY KEY (subnet, p_key, ports),
    FOREIGN KEY (subnet, p_key) REFERENCES partition_definition (subnet, p_key) ON DELETE CASCADE
);
