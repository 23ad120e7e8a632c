CREATE TABLE expected_topology (
    subnet  TEXT NOT NULL PRIMARY KEY,
    content TEXT NOT NULL
);
