package dev.heddle.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A running subnet manager. It is Heddle, or with {@code -Dheddle.linux.manager=opensm} OpenSM. */
sealed interface Manager permits HeddleOnRelay, OpenSmInGuest {
    /**
     * The host is 0 or 3. An M_Key other than 0 guards Gets too. An empty URL stands for SQLite. Options
     * are {@code NAME=VALUE} in Heddle's words, and have a counterpart in OpenSM.
     */
    record Settings(int host, int priority, int lmc, long mKey, String databaseUrl, List<String> options) {
        static final Settings DEFAULTS = new Settings(0, 0, 0, 0, "", List.of());

        Settings at(int otherHost, int otherPriority) {
            return new Settings(otherHost, otherPriority, lmc, mKey, databaseUrl, options);
        }
    }

    static Manager start(Guest guest, Settings settings) {
        String kind = System.getProperty("heddle.linux.manager", "heddle");
        assertThat(kind).as("heddle.linux.manager").isIn("heddle", "opensm");
        return kind.equals("heddle") ? new HeddleOnRelay(guest, settings) : new OpenSmInGuest(guest, settings);
    }

    Settings settings();

    Manager awaitSubnetUp();

    Manager awaitStandby();

    /** Takes the text of a {@code partitions.conf}. The tables may be written later. */
    void setPartitions(String rules);

    /** As above, for rules that give a broadcast group other values. */
    default void changeGroups(String rules) {
        setPartitions(rules);
    }

    /** Holds the partition's paths to an MTU of 2,048 bytes and to 40 Gb/s. */
    void limitPaths(IpNetwork network);

    /** Returns when the tables avoid this uplink. */
    void drain(String port);

    void undrain();

    /** Reads the whole fabric, and returns when that has ended. */
    void sweep();

    /** Sends SIGKILL, and returns when its port is free. */
    void kill();
}
