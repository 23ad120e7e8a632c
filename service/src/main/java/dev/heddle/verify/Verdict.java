package dev.heddle.verify;

import dev.heddle.util.text.Counted;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the verifier concluded of static forwarding tables.
 *
 * @param findings at most {@link #FINDINGS_PER_KIND} of each kind; the totals count them all
 * @param sparesAdapters whether the findings are known to concern only traffic from or to the switches themselves
 */
public record Verdict(Outcome outcome, Scope scope, Totals totals, List<Finding> findings, boolean sparesAdapters) {
    public static final int FINDINGS_PER_KIND = 10;

    public enum Outcome {
        SOUND,
        UNSOUND,
        /** Every path arrives, but VLs are in use and the SLs of paths are not known. */
        UNKNOWN
    }

    /**
     * @param pairs the ordered pairs of a source port and a LID of another port that is connected to it by switches
     * @param unreachablePairs those whose path ends nowhere or never ends
     * @param forwardingLoops the destination LIDs with a loop
     * @param creditLoops the strongly connected sets of channels that wait for one another; each may hold many cycles
     * @param missingVls the VLs of channels that traffic is mapped to but that do not run
     * @param brokenTrees the multicast trees with a fault
     * @param vlsUsed the VLs that unicast traffic takes between switches; 0 if not known
     */
    public record Totals(
            long pairs,
            long unreachablePairs,
            int forwardingLoops,
            int creditLoops,
            int missingVls,
            int brokenTrees,
            int vlsUsed) {
        boolean losesPackets() {
            return unreachablePairs > 0 || missingVls > 0 || brokenTrees > 0;
        }
    }

    public Verdict {
        findings = List.copyOf(findings);
    }

    Verdict(Outcome outcome, Scope scope, Totals totals, List<Finding> findings) {
        this(outcome, scope, totals, findings, false);
    }

    public Verdict sparingAdapters() {
        return new Verdict(outcome, scope, totals, findings, true);
    }

    /** For a verdict by which no packet is lost so far. */
    Verdict withMissingVls(List<Finding.MissingVl> missing) {
        if (missing.isEmpty()) {
            return this;
        }
        return new Verdict(
                Outcome.UNSOUND,
                scope,
                new Totals(totals.pairs(), 0, 0, totals.creditLoops(), missing.size(), 0, totals.vlsUsed()),
                Stream.concat(missing.stream().limit(FINDINGS_PER_KIND), findings.stream())
                        .toList());
    }

    public boolean isSound() {
        return outcome == Outcome.SOUND;
    }

    /** Whether the tables may be installed. Allowing credit loops excuses nothing else. */
    public boolean permits(boolean allowCreditLoops) {
        return isSound() || (allowCreditLoops && !totals.losesPackets());
    }

    /** One line for a log or an error. */
    public String summary() {
        return switch (outcome) {
            case SOUND -> "sound: all " + totals.pairs() + " paths arrive, and the static tables hold no credit loop";
            case UNKNOWN -> "unknown: all " + totals.pairs() + " paths arrive, but their SLs are not known";
            case UNSOUND ->
                (sparesAdapters ? "sound between adapters, but unsound with the switches' own LIDs:" : "unsound:")
                        + count(totals.unreachablePairs(), "unreachable pair")
                        + count(totals.forwardingLoops(), "forwarding loop")
                        + count(totals.creditLoops(), "credit loop")
                        + count(totals.missingVls(), "missing VL")
                        + count(totals.brokenTrees(), "broken multicast tree")
                        + " such as: " + findings.get(0).describe();
        };
    }

    private static String count(long total, String noun) {
        return total == 0 ? "" : " " + Counted.of(total, noun) + ",";
    }
}
