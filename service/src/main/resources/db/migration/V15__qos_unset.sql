-- Whether this installation has been master without QoS settings. Settings that come later are its operator's own change.
ALTER TABLE claim ADD COLUMN qos_unset BOOLEAN NOT NULL DEFAULT FALSE;
