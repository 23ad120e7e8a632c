package dev.heddle.manager.health;

import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.health.FabricHealth.Concern;
import dev.heddle.manager.health.FabricHealth.Level;
import dev.heddle.manager.history.ExpectedFaults;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.snapshot.DrainState;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.cabling.CablingCheck;
import dev.heddle.policy.cabling.CablingFault;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.util.cache.Memo;
import dev.heddle.util.text.Counted;
import dev.heddle.verify.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the facts of one subnet's health, on the thread of whoever asks. All that takes a walk over the fabric is
 * kept until what it depends on changes, so that many pages can poll.
 */
public final class HealthWatch {
    /** Counters change without a revision, so their survey is kept for a second for each so many adapters and switches. */
    private static final int NODES_PER_SECOND = 2_000;

    private static final int NAMED = 3;

    private final Memo<Census> census = new Memo<>();
    private final Memo<List<LinkHealth>> faultyLinks = new Memo<>();
    private final Memo<List<Drain>> drainsInUse = new Memo<>();
    private final Memo<List<CablingFault>> cablingFaults = new Memo<>();
    private final Memo<Integer> staleKeys = new Memo<>();

    /** @param simulated whether no real host can reach the fabric, so that its keys do not matter */
    public FabricHealth of(Subnet subnet, Snapshot snapshot, boolean simulated) {
        History history = subnet.history();
        Topology recorded = history.recorded();
        Missing missing = history.missing();
        Verdict verdict = snapshot.assessment().verdict();
        // An observer has its state from the start, and knows of no master before it has looked.
        ManagerState own = subnet.state();
        ManagerState state =
                snapshot.fabric().local() == null && own != ManagerState.MASTER ? ManagerState.DISCOVERING : own;
        Sweeps sweeps = Sweeps.of(subnet);
        List<Concern> groups = new ArrayList<>(ProblemConcerns.of(subnet, snapshot, simulated));
        addLinks(subnet, snapshot, groups);
        addPolicy(subnet, snapshot, sweeps.busy(), groups);
        return HealthJudge.judge(new HealthFacts(
                state,
                state == ManagerState.MASTER
                        || state == ManagerState.STANDBY
                        || subnet.managers().stream().anyMatch(Manager::isMaster),
                snapshot.assessment().up(),
                sweeps.mayMend(snapshot) || snapshot.assessment().hasUnconfirmedTables(),
                sweeps.failure(),
                verdict == null
                        ? null
                        : new HealthFacts.Proof(
                                verdict.outcome(), verdict.affectsHosts(), verdict.summary(snapshot.topology()::name)),
                history.knowsLinkRecords(),
                census.get(
                        List.of(snapshot.unicastRevision(), recorded, missing),
                        () -> Census.of(
                                snapshot,
                                recorded,
                                missing,
                                () -> history.withMissingNodes().labels())),
                groups));
    }

    /** The sweep under way, the last that ended, and whether any has yet to end. */
    private record Sweeps(
            @Nullable SweepReport running, @Nullable SweepReport ended, boolean busy) {
        static Sweeps of(Subnet subnet) {
            SweepReport running = null;
            boolean busy = false;
            for (Sweep sweep : subnet.sweeps().newestFirst()) {
                SweepReport report = sweep.report();
                if (report.state().isOver()) {
                    return new Sweeps(running, report, busy);
                }
                busy = true;
                running = report.state() == SweepReport.State.RUNNING ? report : running;
            }
            return new Sweeps(running, null, busy);
        }

        /** A fabric that the last sweep left broken does not look better each time that another tries. */
        boolean mayMend(Snapshot snapshot) {
            Instant start = running == null ? null : running.startTime();
            return (busy && snapshot.plan().isEmpty())
                    || (start != null
                            && !snapshot.time().isBefore(start)
                            && (ended == null || ended.state() == SweepReport.State.SUCCEEDED));
        }

        String failure() {
            return ended != null && ended.state() == SweepReport.State.FAILED ? ended.failure() : "";
        }
    }

    /** The links that are bad or held, whether or not they are drained or acknowledged. A congested link is only busy. */
    public List<LinkHealth> faultyLinks(Subnet subnet, Snapshot snapshot) {
        long seconds = 1L + snapshot.topology().nodes().size() / NODES_PER_SECOND;
        long period = subnet.clock().instant().getEpochSecond() / seconds;
        return faultyLinks.get(
                List.of(period, subnet.links().holds(), snapshot.topology()),
                () -> subnet.links().unhealthy(snapshot).stream()
                        .filter(link -> link.hold() != null
                                || link.symptoms().stream()
                                        .anyMatch(symptom ->
                                                symptom.kind() != Symptom.Kind.CONGESTED && !symptom.usual()))
                        .toList());
    }

    private void addLinks(Subnet subnet, Snapshot snapshot, List<Concern> concerns) {
        ExpectedFaults expected = subnet.history().expectedFaults();
        Labels labels = snapshot.topology().labels();
        Set<Link> held = snapshot.assessment().heldLinks();
        List<Link> bad = faultyLinks(subnet, snapshot).stream()
                .map(LinkHealth::link)
                .filter(link -> !held.contains(link) && !expected.covers(link))
                .toList();
        add(concerns, "BAD_LINKS", bad, "bad link", "", labels::of);
        List<Link> unexcused =
                held.stream().filter(link -> !expected.covers(link)).sorted().toList();
        add(concerns, "HELD_LINKS", unexcused, "link", " held out of routing", labels::of);
        add(concerns, "BABBLING", subnet.links().babbling(), "port", " flooding the manager with traps", labels::of);
    }

    private void addPolicy(Subnet subnet, Snapshot snapshot, boolean sweeping, List<Concern> concerns) {
        Topology topology = snapshot.topology();
        List<Drain> drains = subnet.drains().all();
        List<Drain> inUse = drainsInUse.get(List.of(snapshot.unicastRevision(), drains), () -> {
            Set<Link> avoided = drains.isEmpty() ? Set.of() : subnet.drains().avoidedLinks(topology);
            return drains.stream()
                    .filter(drain -> DrainState.of(drain, avoided, snapshot) == DrainState.NEEDED)
                    .toList();
        });
        add(
                concerns,
                "DRAINS_IN_USE",
                inUse,
                "drain",
                " back in use",
                drain -> topology.labels().of(drain.place()));
        add(
                concerns,
                "SETTINGS_KEPT",
                snapshot.assessment().kept(),
                "setting",
                " kept from another manager",
                KeptSetting::detail);
        if (snapshot.fabric().local() != null) {
            subnet.cabling()
                    .lastRead()
                    .ifPresent(plan -> add(
                            concerns,
                            "CABLING_FAULTS",
                            cablingFaults.get(List.of(plan, topology), () -> CablingCheck.compare(plan, topology)),
                            "cabling fault",
                            "",
                            CablingFault::message));
        }
        // A key that a sweep is about to take away is no fault.
        if (subnet.state() == ManagerState.MASTER && !sweeping) {
            PartitionPolicy policy = subnet.partitions().policy();
            int stale = staleKeys.get(
                    List.of(snapshot.unicastRevision(), policy),
                    () -> subnet.policyStatus()
                            .partitionReport(snapshot, policy)
                            .pendingRemovalCount());
            if (stale > 0) {
                concerns.add(new Concern(
                        "KEY_NOT_REMOVED",
                        Level.ATTENTION,
                        stale,
                        Counted.of(stale, "P_Key") + " still on former members",
                        ""));
            }
        }
    }

    private static <T> void add(
            List<Concern> concerns, String kind, List<T> found, String noun, String state, Function<T, String> name) {
        if (!found.isEmpty()) {
            String first = found.stream().limit(NAMED).map(name).collect(Collectors.joining("; "));
            concerns.add(new Concern(
                    kind,
                    Level.ATTENTION,
                    found.size(),
                    Counted.of(found.size(), noun) + state,
                    first + (found.size() > NAMED ? "; and " + (found.size() - NAMED) + " more" : "")));
        }
    }
}
