CREATE TABLE multicast_group (
    subnet        TEXT    NOT NULL,
    mgid          TEXT    NOT NULL,
    mlid          INTEGER NOT NULL,
    origin        TEXT    NOT NULL,
    p_key         INTEGER NOT NULL,
    q_key         INTEGER NOT NULL,
    mtu_code      INTEGER NOT NULL,
    rate_code     INTEGER NOT NULL,
    sl            INTEGER NOT NULL,
    traffic_class INTEGER NOT NULL,
    flow_label    INTEGER NOT NULL,
    hop_limit     INTEGER NOT NULL,
    packet_life   INTEGER NOT NULL,
    PRIMARY KEY (subnet, mgid)
);

CREATE TABLE multicast_member (
    subnet     TEXT    NOT NULL,
    mgid       TEXT    NOT NULL,
    port_guid  BIGINT  NOT NULL,
    join_state INTEGER NOT NULL,
    PRIMARY KEY (subnet, mgid, port_guid),
    FOREIGN KEY (subnet, mgid) REFERENCES multicast_group (subnet, mgid) ON DELETE CASCADE
);
