package dev.heddle.manager.snapshot;

import dev.heddle.model.topology.PortId;
import java.util.List;

/**
 * The ports that stand alike towards the settings for ports.
 *
 * @param ports the first few of them
 */
public record PortStanding(Kind kind, int count, List<PortId> ports) {
    private static final int EXAMPLES = 16;

    public enum Kind {
        AWAITS_TRAINING("links run at a rate or with VLs that the settings exclude, until they are reset"),
        RATE_WITHHELD("links keep a speed or width that the settings exclude, as they might not come up without it"),
        RATE_REFUSED("ports have not taken a forced speed or width"),
        BABBLING("ports flood the manager with traps about their links"),
        CONGESTION_CONTROL_SET("switches and adapter ports have the settings for congestion control"),
        CONGESTION_CONTROL_PENDING("switches and adapter ports have yet to get the settings for congestion control"),
        CONGESTION_CONTROL_UNSUPPORTED("switches and adapter ports have no congestion control"),
        CONGESTION_CONTROL_REFUSED(
                "switches and adapter ports refuse the settings for congestion control, or have too short a table"),
        CONGESTION_CONTROL_SILENT(
                "switches and adapter ports do not answer: they have no congestion control, or another CC_Key");

        private final String meaning;

        Kind(String meaning) {
            this.meaning = meaning;
        }

        public String meaning() {
            return meaning;
        }
    }

    public static PortStanding of(Kind kind, List<PortId> all) {
        return new PortStanding(
                kind, all.size(), all.stream().sorted().limit(EXAMPLES).toList());
    }
}
