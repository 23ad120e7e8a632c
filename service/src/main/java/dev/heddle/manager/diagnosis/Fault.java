package dev.heddle.manager.diagnosis;

import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A link, switch or host that is or was at fault, whomever that touches.
 *
 * @param start absent if it is not known
 * @param end absent while it lasts
 * @param amount larger is worse, among faults of one kind
 * @param nodes the switches or adapters that it is about
 * @param cutOff the adapters that it has taken out of the fabric
 * @param jobsAtStart the jobs that crossed it when it began
 */
public record Fault(
        Kind kind,
        String subject,
        String detail,
        @Nullable Instant start,
        @Nullable Instant end,
        double amount,
        List<Link> links,
        List<Node> nodes,
        List<Node> cutOff,
        Set<String> jobsAtStart,
        Handling handling) {
    /** From worst to mildest. The names are part of the API. */
    public enum Kind {
        MISSING_SWITCH("is missing", "was missing"),
        MISSING_HOST("is missing", "was missing"),
        NO_ROUTE("has no route", "had no route"),
        FLAPPING("flaps", "flapped"),
        ERRORS("has errors", "had errors"),
        SLOW("is slow", "was slow"),
        MISSING_LINK("is down", "was down"),
        HELD("is held out of routing", "was held out of routing"),
        CONGESTED("is congested", "was congested"),
        SHARED("is shared by jobs", "was shared by jobs"),
        DRAINED("is drained", "was drained");

        private final String present;
        private final String past;

        Kind(String present, String past) {
            this.present = present;
            this.past = past;
        }

        /** Whether it comes of traffic, and not of a defect. */
        boolean isLoad() {
            return this == CONGESTED || this == SHARED;
        }
    }

    /**
     * What has been done about it.
     *
     * @param held whether Heddle keeps routes off it
     * @param acknowledgement the reason of the one that covers it, or empty
     */
    public record Handling(boolean held, boolean drained, String acknowledgement) {
        static final Handling NONE = new Handling(false, false, "");

        boolean isKnown() {
            return drained || !acknowledgement.isEmpty();
        }
    }

    /** A healthy link counts a stray error now and then, and each change of routes discards a few packets. */
    static final int NEGLIGIBLE_ERRORS = 10;

    public boolean isOver() {
        return end != null;
    }

    /** Slow links share a fault only where most of the fabric runs at their rate, which singles out nobody. */
    boolean isUsualRate() {
        return kind == Kind.SLOW && links.size() > 1;
    }

    boolean isNegligible() {
        return switch (kind) {
            case SLOW -> isUsualRate();
            case ERRORS -> amount < NEGLIGIBLE_ERRORS && !handling.held();
            // Jobs share these hosts, and none of their links waits.
            case SHARED -> amount == 0;
            default -> false;
        };
    }

    /** Such as {@code leaf1[5] - spine2[1] is slow since 2026-03-01T22:10:05Z}. */
    String headline() {
        return subject + " " + (isOver() ? kind.past : kind.present) + Wording.when(start, end);
    }
}
