-- What the next master needs to keep the routes that it finds, and cannot read from the switches.
CREATE TABLE route_note (
    subnet         TEXT    NOT NULL PRIMARY KEY,
    engine         TEXT    NOT NULL,
    checksum       BIGINT  NOT NULL,
    flood_tree     TEXT    NOT NULL,
    lanes          INTEGER NOT NULL,
    service_levels TEXT    NOT NULL
);
