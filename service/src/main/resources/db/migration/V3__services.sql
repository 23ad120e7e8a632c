CREATE TABLE service (
    subnet        TEXT    NOT NULL,
    port_guid     BIGINT  NOT NULL,
    service_id    BIGINT  NOT NULL,
    p_key         INTEGER NOT NULL,
    name          TEXT    NOT NULL,
    owner         TEXT    NOT NULL,
    holders       INTEGER NOT NULL,
    -- The largest value stands for a lease without end.
    expiry_millis BIGINT  NOT NULL,
    PRIMARY KEY (subnet, port_guid, service_id)
);

CREATE INDEX service_by_expiry ON service (subnet, expiry_millis);
