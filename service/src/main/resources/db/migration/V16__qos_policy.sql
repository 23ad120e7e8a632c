CREATE TABLE qos_policy (
    subnet  TEXT NOT NULL PRIMARY KEY,
    content TEXT NOT NULL
);
