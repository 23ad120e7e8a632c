-- The long columns come last, since SQLite reads through a row to reach a column.
CREATE TABLE job (
    subnet          TEXT   NOT NULL,
    id              TEXT   NOT NULL,
    create_revision BIGINT NOT NULL,
    revision        BIGINT NOT NULL,
    expire_millis   BIGINT NOT NULL,
    create_millis   BIGINT NOT NULL,
    creator         TEXT   NOT NULL,
    -- RING, ALL_TO_ALL, TREE or FLOWS.
    pattern         TEXT   NOT NULL,
    -- These three hold one item a line. A line of traffic is a rail's port GUIDs, or a flow's two and its weight.
    notes           TEXT   NOT NULL,
    hosts           TEXT   NOT NULL,
    traffic         TEXT   NOT NULL,
    PRIMARY KEY (subnet, id)
);

CREATE UNIQUE INDEX job_by_creation ON job (subnet, create_revision);
