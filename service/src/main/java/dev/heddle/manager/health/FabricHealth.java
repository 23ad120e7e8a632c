package dev.heddle.manager.health;

import java.util.List;

/**
 * Whether a subnet is healthy, and if not, why.
 *
 * @param concerns worst first
 */
public record FabricHealth(Level level, String headline, String detail, List<Concern> concerns, Census census) {
    /** From worst to best. */
    public enum Level {
        CRITICAL,
        ATTENTION,
        STARTING,
        UNPROVED,
        HEALTHY
    }

    /**
     * All that is wrong in one way.
     *
     * @param level {@link Level#HEALTHY} for what is only good to know
     * @param text a few words, fit for a list
     */
    public record Concern(String kind, Level level, int count, String text, String detail) {}
}
