-- What this installation wrote to a fabric, and so may overwrite. Anything else there belongs to another manager.
CREATE TABLE claim (
    subnet        TEXT    NOT NULL PRIMARY KEY,
    subnet_prefix BIGINT  NOT NULL,
    qos           BOOLEAN NOT NULL
);
