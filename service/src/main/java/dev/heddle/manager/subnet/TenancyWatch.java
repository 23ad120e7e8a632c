package dev.heddle.manager.subnet;

import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.SeenNode;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.SeenPorts;
import dev.heddle.policy.partition.TenancyProblem;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Knows a subnet's {@link TenancyProblem}s, and makes an event of each new one. Any thread may ask. */
final class TenancyWatch {
    private static final int MAX_EVENTS_AT_ONCE = 50;

    private record Found(PartitionPolicy policy, Topology topology, int missingNodes, List<TenancyProblem> problems) {}

    private final Partitions partitions;
    private final Supplier<Topology> topology;
    private final History history;
    private final EventLog events;
    private final Executor idleTime;
    private final AtomicBoolean announcing = new AtomicBoolean();
    private volatile @Nullable Found found;
    private volatile @Nullable Found announced;

    TenancyWatch(
            Partitions partitions, Supplier<Topology> topology, History history, EventLog events, Executor idleTime) {
        this.partitions = partitions;
        this.topology = topology;
        this.history = history;
        this.events = events;
        this.idleTime = idleTime;
        partitions.findPortsIn(SeenPorts.of(topology, history::lastSeen));
    }

    List<TenancyProblem> problems() {
        return current().problems;
    }

    /** For the master's tick. The search reads every member of every tenant, so it is left to another thread. */
    void tick() {
        if (!isCurrent(announced) && announcing.compareAndSet(false, true)) {
            idleTime.execute(() -> {
                try {
                    announce();
                } finally {
                    announcing.set(false);
                }
            });
        }
    }

    private void announce() {
        Found before = announced;
        Found now = current();
        Set<List<Object>> known = before == null
                ? Set.of()
                : before.problems.stream().map(TenancyWatch::identity).collect(Collectors.toSet());
        now.problems.stream()
                .filter(problem -> !known.contains(identity(problem)))
                .limit(MAX_EVENTS_AT_ONCE)
                .forEach(problem -> events.add(events.draft(
                        EventType.FABRIC_PROBLEM,
                        problem.detail(),
                        history.names().endPorts(List.of(problem.port())).in(problem.partitions()))));
        announced = now;
    }

    private static List<Object> identity(TenancyProblem problem) {
        return List.of(problem.kind(), problem.port());
    }

    private Found current() {
        Found last = found;
        if (last != null && isCurrent(last)) {
            return last;
        }
        PartitionPolicy policy = partitions.policy();
        Topology now = topology.get();
        var missing = history.missingNodes().stream().map(SeenNode::node).toList();
        last = new Found(policy, now, missing.size(), TenancyProblem.in(policy, now, missing, partitions.seen()));
        found = last;
        return last;
    }

    @SuppressWarnings("ReferenceEquality") // Both are the same objects until they change.
    private boolean isCurrent(@Nullable Found last) {
        return last != null
                && last.policy == partitions.policy()
                && last.topology == topology.get()
                && last.missingNodes == history.missingNodes().size();
    }
}
