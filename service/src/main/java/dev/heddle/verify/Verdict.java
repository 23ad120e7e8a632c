package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.util.text.Counted;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the verifier concluded of static forwarding tables.
 *
 * @param findings at most {@link #FINDINGS_PER_KIND} of each kind; the totals count them all
 * @param forHosts of unsound tables in a fabric, the verdict on the paths that hosts need, each as far as the first
 *     adaptive switch; elsewhere absent
 * @param adaptiveSwitches those that may forward otherwise than the tables say
 */
public record Verdict(
        Outcome outcome,
        Scope scope,
        Totals totals,
        List<Finding> findings,
        @Nullable Verdict forHosts,
        int adaptiveSwitches) {
    public static final int FINDINGS_PER_KIND = 10;

    public enum Outcome {
        SOUND,
        UNSOUND,
        /** Every path arrives, but VLs are in use and the SLs of paths are not known; or a switch is adaptive. */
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
        this(outcome, scope, totals, findings, null, 0);
    }

    /** Has the paths that hosts need judged by themselves, unless no path is at fault. */
    public Verdict withHosts(Supplier<Verdict> judge) {
        return outcome == Outcome.UNSOUND
                ? new Verdict(outcome, scope, totals, findings, judge.get(), adaptiveSwitches)
                : this;
    }

    /** Tables that a switch does not follow prove nothing of the whole. The verdict for hosts stands. */
    public Verdict withAdaptiveSwitches(int count) {
        return count == 0 ? this : new Verdict(Outcome.UNKNOWN, scope, totals, findings, forHosts, count);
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

    /** Whether traffic between hosts is known to be lost, or to be able to deadlock. */
    public boolean affectsHosts() {
        return (forHosts == null ? outcome : forHosts.outcome) == Outcome.UNSOUND;
    }

    /** One line for a log or an error. */
    public String summary() {
        return summary(Guid::toString);
    }

    /** @param names gives the words for a node or port GUID */
    public String summary(Function<Guid, String> names) {
        return switch (outcome) {
            case SOUND -> "sound: all " + totals.pairs() + " paths arrive, and the static tables hold no credit loop";
            case UNKNOWN -> {
                if (adaptiveSwitches == 0) {
                    yield "unknown: all " + totals.pairs() + " paths arrive, but their SLs are not known";
                }
                yield (forHosts != null && affectsHosts() ? forHosts.harm(names) + "; " : "unknown: ")
                        + Counted.of(adaptiveSwitches, "switch") + " may route adaptively, and not by the tables";
            }
            case UNSOUND -> {
                if (forHosts == null) {
                    yield "unsound:" + faults(names);
                }
                yield affectsHosts()
                        ? forHosts.harm(names)
                        : "hosts are not affected: all " + forHosts.totals.pairs() + " paths between adapters arrive"
                                + (forHosts.isSound() ? " with no credit loop" : ", on SLs that are not known")
                                + "; those from or to the switches themselves have" + faults(names);
            }
        };
    }

    private String harm(Function<Guid, String> names) {
        return "hosts are affected: the installed tables have" + faults(names);
    }

    private String faults(Function<Guid, String> names) {
        return count(totals.unreachablePairs(), "unreachable pair")
                + count(totals.forwardingLoops(), "forwarding loop")
                + count(totals.creditLoops(), "credit loop")
                + count(totals.missingVls(), "missing VL")
                + count(totals.brokenTrees(), "broken multicast tree")
                + " such as: " + findings.get(0).describe(names);
    }

    private static String count(long total, String noun) {
        return total == 0 ? "" : " " + Counted.of(total, noun) + ",";
    }
}
