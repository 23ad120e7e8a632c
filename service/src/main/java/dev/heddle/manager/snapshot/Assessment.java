package dev.heddle.manager.snapshot;

import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.plan.Refusal;
import dev.heddle.verify.Verdict;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a subnet stands.
 *
 * @param up whether this manager has made the fabric work: all its plan is installed, and every link is Active
 * @param verdict on the tables that the switches acknowledged; absent until they have been read or written,
 *     and while a sweep is part of the way through changing them
 * @param refusals the engines whose tables were not installed, in the order in which they were tried
 * @param heldLinks links that are kept out of routing because they flap, count errors or cannot be configured
 */
public record Assessment(
        boolean up,
        @Nullable Verdict verdict,
        List<Refusal> refusals,
        List<Problem> problems,
        Set<Link> heldLinks,
        List<KeptSetting> kept) {
    public static final Assessment NONE = new Assessment(false, null, List.of(), List.of(), Set.of(), List.of());

    public Assessment {
        if (verdict != null) {
            verdict = verdict.withAdaptiveSwitches(adaptiveAmong(problems));
        }
    }

    /** The switches that may forward otherwise than their tables say. */
    public int adaptiveSwitches() {
        return adaptiveAmong(problems);
    }

    /** Whether a new master has yet to find its tables in the switches. */
    public boolean hasUnconfirmedTables() {
        return problems.stream().anyMatch(problem -> problem.kind() == Problem.Kind.TABLES_UNCONFIRMED);
    }

    private static int adaptiveAmong(List<Problem> problems) {
        return (int) problems.stream()
                .filter(problem -> problem.kind() == Problem.Kind.ADAPTIVE_ROUTING)
                .count();
    }

    public Assessment withVerdict(@Nullable Verdict latest) {
        return new Assessment(up, latest, refusals, problems, heldLinks, kept);
    }
}
