package dev.heddle.drain;

import dev.heddle.topology.PortId;
import java.time.Instant;

/**
 * An order to keep traffic off a link or a switch.
 *
 * @param place port 0 for a whole switch; otherwise a port, so that the drain also covers a replacement cable
 * @param forced whether it holds even where it cuts off hosts
 * @param reason the operator's own words
 */
public record Drain(PortId place, boolean forced, String reason, String creator, Instant createTime) {
    public static final int LONGEST_REASON = 500;

    public boolean isSwitch() {
        return place.number() == 0;
    }

    /** A drain is never edited, so its time tells it from another at the same place. */
    public String etag() {
        return Long.toHexString(createTime.toEpochMilli());
    }
}
