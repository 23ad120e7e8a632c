package dev.heddle.manager.counters;

import dev.heddle.model.topology.Link;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A link between switches that the master has found bad, and whether it routes around it.
 *
 * @param detail the cause in words, and why the link stays in use if it does
 * @param release when it will count as good if it behaves until then; absent if no time can be told
 */
public record LinkHold(
        Link link,
        Cause cause,
        State state,
        String detail,
        Instant start,
        @Nullable Instant release) {
    public enum Cause {
        FLAPPING,
        ERRORS,
        UNCONFIGURABLE
    }

    public enum State {
        HELD,
        /** It is the only way to some switch. */
        NEEDED,
        /** Too many of a switch's uplinks, or of the fabric's links, would be held. */
        CAPPED
    }

    public boolean isHeld() {
        return state == State.HELD;
    }

    public LinkHold withRelease(@Nullable Instant time) {
        return new LinkHold(link, cause, state, detail, start, time);
    }
}
