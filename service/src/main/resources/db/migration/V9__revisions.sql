-- Every write of a subnet is a compare-and-set of this row. A master that takes over raises the epoch.
CREATE TABLE subnet_head (
    subnet    TEXT    NOT NULL PRIMARY KEY,
    store_id  BIGINT  NOT NULL,
    epoch     BIGINT  NOT NULL,
    reach     INTEGER NOT NULL,
    revision  BIGINT  NOT NULL,
    confirmed BIGINT  NOT NULL
);

CREATE TABLE resource_revision (
    subnet   TEXT   NOT NULL,
    resource TEXT   NOT NULL,
    revision BIGINT NOT NULL,
    PRIMARY KEY (subnet, resource)
);

-- Partitions that are already there must count as newer than those of a database that has none.
INSERT INTO resource_revision (subnet, resource, revision)
SELECT DISTINCT subnet, 'PARTITIONS', 1 FROM partition_claim;

CREATE TABLE manager (
    subnet      TEXT   NOT NULL,
    port_guid   BIGINT NOT NULL,
    seen_millis BIGINT NOT NULL,
    PRIMARY KEY (subnet, port_guid)
);

ALTER TABLE partition_definition ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE multicast_group ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE service ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE drain ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- The codes of the largest MTU and rate that the partition's paths are given; 0 for no limit.
ALTER TABLE partition_definition ADD COLUMN mtu_limit_code INTEGER NOT NULL DEFAULT 0;
ALTER TABLE partition_definition ADD COLUMN rate_limit_code INTEGER NOT NULL DEFAULT 0;

-- A row says that another manager made ports limited members of the default partition.
CREATE TABLE inherited_limit (
    subnet TEXT NOT NULL PRIMARY KEY
);

-- The P_Key tables that hold another manager's keys, in hexadecimal and by index.
CREATE TABLE inherited_keys (
    subnet    TEXT   NOT NULL,
    port_guid BIGINT NOT NULL,
    p_keys    TEXT   NOT NULL,
    PRIMARY KEY (subnet, port_guid)
);

CREATE TABLE inherited_group (
    subnet        TEXT    NOT NULL,
    mgid          TEXT    NOT NULL,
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
