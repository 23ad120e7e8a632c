package dev.heddle.sim;

import java.time.Duration;

/**
 * How badly the fabric treats MADs. All but the last are probabilities for each packet.
 *
 * @param lostRequests lost on the way out
 * @param lostReplies lost on the way back, so after a Set has been applied
 * @param late requests are held just long enough to be overtaken, and replies for up to {@code longestDelay}
 * @param garbled replies, traps and requests that reach a client damaged
 * @param floodedTraps traps that arrive many times over
 */
public record Faults(
        double lostRequests,
        double lostReplies,
        double late,
        double duplicated,
        double garbled,
        double lostTraps,
        double floodedTraps,
        Duration longestDelay) {
    public static final Faults NONE = everything(0);

    /** Every kind of fault at the same rate. */
    public static Faults everything(double rate) {
        return new Faults(rate, rate, rate, rate, rate, rate, rate, Duration.ofMillis(500));
    }

    public Faults withLoss(double requests, double replies) {
        return new Faults(requests, replies, late, duplicated, garbled, lostTraps, floodedTraps, longestDelay);
    }

    public Faults withDisorder(double delayed, double twice) {
        return new Faults(lostRequests, lostReplies, delayed, twice, garbled, lostTraps, floodedTraps, longestDelay);
    }

    public Faults withGarbling(double rate) {
        return new Faults(lostRequests, lostReplies, late, duplicated, rate, lostTraps, floodedTraps, longestDelay);
    }

    public Faults withTraps(double lost, double flooded) {
        return new Faults(lostRequests, lostReplies, late, duplicated, garbled, lost, flooded, longestDelay);
    }
}
