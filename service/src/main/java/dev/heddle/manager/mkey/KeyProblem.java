package dev.heddle.manager.mkey;

import dev.heddle.model.topology.PortId;
import org.jspecify.annotations.Nullable;

/**
 * A way in which a host could configure the fabric, or become its master.
 *
 * @param port absent if it concerns the manager's own settings
 */
public record KeyProblem(Kind kind, @Nullable PortId port, String detail) {

    /** The names are part of the API. */
    public enum Kind {
        /** There are tenants, and a key that everyone knows or can read. */
        DEFAULT_KEYS,

        /** Keys for each port protect less than the settings suggest. */
        WEAK_KEYS,

        /** Ports hold an M_Key from before a change. */
        OLD_M_KEYS,

        /** A manager runs on a port that {@code allowed-managers} does not list. */
        UNLISTED_MANAGER
    }
}
