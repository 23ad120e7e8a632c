package dev.heddle.manager.health;

import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.health.Census.Tally;
import dev.heddle.manager.health.FabricHealth.Concern;
import dev.heddle.manager.health.FabricHealth.Level;
import dev.heddle.manager.health.HealthFacts.Proof;
import dev.heddle.util.text.Counted;
import dev.heddle.verify.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges a subnet's health. It is a pure function of the facts. */
final class HealthJudge {
    /** The loss of one in so many switches, hosts or links is no longer a matter of single faults. */
    private static final int CRITICAL_SHARE = 4;

    private static final String LOST = "LOST_";

    private final HealthFacts facts;
    private final Census census;
    private final List<Concern> concerns = new ArrayList<>();

    private HealthJudge(HealthFacts facts) {
        this.facts = facts;
        this.census = facts.census();
    }

    static FabricHealth judge(HealthFacts facts) {
        HealthJudge judge = new HealthJudge(facts);
        judge.listConcerns();
        return judge.sumUp();
    }

    private boolean isStarting() {
        return facts.state() == ManagerState.DISCOVERING
                || (facts.state() == ManagerState.MASTER && !facts.up() && facts.writing());
    }

    private void listConcerns() {
        addLost("SWITCHES", "switch", census.switches());
        addLost("HOSTS", "host adapter", census.hosts());
        addLost("LINKS", "link", census.links());
        if (!facts.sweepFailure().isEmpty()) {
            addCritical("SWEEP_FAILED", "the last sweep failed", facts.sweepFailure());
        }
        if (!isStarting()) {
            addManagement();
        }
        concerns.addAll(facts.groups());
        int excused = census.switches().excused()
                + census.hosts().excused()
                + census.links().excused();
        if (excused > 0) {
            concerns.add(new Concern("EXCUSED", Level.HEALTHY, excused, excused(), ""));
        }
        concerns.sort(Comparator.comparing(Concern::level));
    }

    private void addManagement() {
        Proof proof = facts.proof();
        if (proof != null && proof.affectsHosts()) {
            addCritical("UNSOUND", "the routes are unsound", proof.summary());
        }
        if (facts.state() == ManagerState.MASTER && !facts.up()) {
            addCritical("NOT_UP", "the fabric is not up", "part of the plan is not installed, or a link is not active");
        }
        if (!facts.hasMaster()) {
            addCritical("NO_MASTER", "the subnet has no master", "no manager will react when the fabric changes");
        }
        int inactive = census.links().present() - census.activeLinks();
        if (inactive > 0) {
            concerns.add(new Concern(
                    "INACTIVE_LINKS", Level.ATTENTION, inactive, Counted.of(inactive, "link") + " not active", ""));
        }
    }

    private void addCritical(String kind, String text, String detail) {
        concerns.add(new Concern(kind, Level.CRITICAL, 1, text, detail));
    }

    private void addLost(String sort, String noun, Tally tally) {
        if (tally.lost() > 0) {
            boolean large = tally.lost() > 1 && tally.lost() * CRITICAL_SHARE >= tally.expected();
            int unnamed = tally.lost() - tally.firstLost().size();
            concerns.add(new Concern(
                    LOST + sort,
                    large ? Level.CRITICAL : Level.ATTENTION,
                    tally.lost(),
                    tally.lost() + " of " + Counted.of(tally.expected(), noun) + " lost",
                    String.join(", ", tally.firstLost()) + (unnamed > 0 ? " and " + unnamed + " more" : "")));
        }
    }

    private String excused() {
        return Stream.of(
                                Map.entry("switch", census.switches()),
                                Map.entry("host adapter", census.hosts()),
                                Map.entry("link", census.links()))
                        .filter(sort -> sort.getValue().excused() > 0)
                        .map(sort -> Counted.of(sort.getValue().excused(), sort.getKey()))
                        .collect(Collectors.joining(" and "))
                + " missing, but drained or acknowledged";
    }

    private FabricHealth sumUp() {
        List<Concern> urgent = concerns.stream()
                .filter(concern -> concern.level() != Level.HEALTHY)
                .toList();
        if (!urgent.isEmpty() && urgent.get(0).level() == Level.CRITICAL) {
            Concern worst = urgent.get(0);
            return isLoss(worst)
                    ? health(Level.CRITICAL, "Much of the fabric is lost", list(urgent))
                    : health(
                            Level.CRITICAL,
                            capitalised(worst.text()),
                            (sentence(worst.detail()) + " " + list(urgent.subList(1, urgent.size()))).strip());
        }
        if (isStarting() && urgent.stream().noneMatch(HealthJudge::isLoss)) {
            return facts.state() == ManagerState.MASTER
                    ? health(Level.STARTING, "Bringing the fabric up", "A sweep is configuring ports and switches.")
                    : health(
                            Level.STARTING,
                            "Discovering the fabric",
                            "The manager is looking for nodes and other managers.");
        }
        return urgent.isEmpty() ? withoutFault() : health(Level.ATTENTION, "The fabric needs attention", list(urgent));
    }

    private FabricHealth withoutFault() {
        Proof proof = facts.proof();
        if (proof == null) {
            return health(
                    Level.UNPROVED,
                    "The routes are not proved",
                    facts.writing() ? "A sweep is changing the tables." : "There are no tables to judge.");
        }
        if (proof.outcome() != Verdict.Outcome.SOUND) {
            return health(
                    Level.UNPROVED,
                    proof.outcome() == Verdict.Outcome.UNSOUND
                            ? "The routes between hosts work"
                            : "The routes are not proved",
                    sentence(proof.summary()));
        }
        if (!facts.knowsMissing()) {
            return health(
                    Level.UNPROVED,
                    "What is missing is not known yet",
                    "The routes are sound, but the stored record of the fabric has not been read.");
        }
        boolean whole = census.links().excused() == 0;
        return health(
                Level.HEALTHY,
                "The fabric is healthy",
                whole
                        ? "Every link is active, every path arrives, and there is no credit loop."
                        : "Every path arrives, and there is no credit loop. " + sentence(excused()));
    }

    private FabricHealth health(Level level, String headline, String detail) {
        return new FabricHealth(level, headline, detail, List.copyOf(concerns), census);
    }

    private static boolean isLoss(Concern concern) {
        return concern.kind().startsWith(LOST);
    }

    private static String list(List<Concern> concerns) {
        return sentence(concerns.stream().map(Concern::text).collect(Collectors.joining(", ")));
    }

    private static String sentence(String words) {
        return words.isEmpty() ? "" : capitalised(words) + ".";
    }

    private static String capitalised(String words) {
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }
}
