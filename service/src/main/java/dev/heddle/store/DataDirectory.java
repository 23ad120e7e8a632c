package dev.heddle.store;

import java.nio.file.Path;
/** The folder of the local records and of the SQLite database. */
public final class DataDirectory {
    private DataDirectory() {}

    /** Partitions that were tried out on a simulation must not reach the hardware at the next start. */
    public static Path usual(boolean simulated) {
        return simulated ? Path.of("heddle-data", "simulated") : Path.of("heddle-data");
    }
}
