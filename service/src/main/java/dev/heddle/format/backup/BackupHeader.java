package dev.heddle.format.backup;

import java.time.Instant;

/**
 * What a backup says of itself.
 *
 * @param schema the number of the last migration of the database
 * @param release the version of the Heddle that wrote it
 * @param simulated whether that Heddle managed no hardware
 */
public record BackupHeader(int schema, String release, Instant time, boolean simulated) {
    static final String FORMAT = "heddle-backup";

    /** Rises only if the lines are laid out anew. A new table or column changes the schema alone. */
    static final int FORMAT_VERSION = 1;
}
