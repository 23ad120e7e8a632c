package dev.heddle.manager.counters;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/** The latest reading of each port. Any thread may look, and none waits for a poll. */
public final class Readings {
    /** A port that comes back within this time goes on from its totals, and its flaps still count. */
    private static final long KEPT_WHEN_GONE = Duration.ofHours(1).toNanos();

    private static final int MAX_GONE = 65_536;

    /** The agents whose last poll went unanswered or was refused in part. */
    public record Failures(int timeouts, int errors) {}

    private final Map<PortId, Reading> latest = new ConcurrentHashMap<>();

    /** The thread that starts polls also empties this, so it holds only a few polls. */
    private final Queue<ErrorRise> rises = new ConcurrentLinkedQueue<>();

    /** Each port's first reading after {@link #startOver}, until it is taken. */
    private final Map<PortId, Reading> firsts = new ConcurrentHashMap<>();

    private volatile long start;

    /** The fabric last followed, and those ports of {@link #latest} that are not Active in it. The poller's lock guards both. */
    private Fabric fabric = Fabric.EMPTY;

    private final Set<PortId> inactive = new HashSet<>();

    private final Ticker ticker;
    private final InstantSource clock;
    private volatile Failures switches = new Failures(0, 0);
    private volatile Failures adapters = new Failures(0, 0);

    final Visit.Ledger ledger = new Visit.Ledger() {
        @Override
        public void record(PortId port, Sample sample) {
            Reading last = latest.get(port);
            Reading next = new Reading(last, sample, clock.instant(), ticker.nanos());
            boolean active = isActive(port);
            if (!active) {
                inactive.add(port);
            }
            // Whoever sees a reading must find its rise, and whoever takes a rise must see its reading.
            synchronized (Readings.this) {
                if (last != null) {
                    ErrorRise.between(port, last, next).ifPresent(rises::add);
                }
                if (last == null || !isAfterStart(last.nanos())) {
                    firsts.put(port, next);
                }
                latest.put(port, active ? next : next.inactiveAt(next.nanos()));
            }
        }

        @Override
        public void cleared(PortId port, Set<PortCounter> counters) {
            latest.computeIfPresent(port, (id, last) -> last.cleared(counters));
        }

        @Override
        public void missed(PortId port) {
            latest.computeIfPresent(port, (id, last) -> last.outdated());
        }
    };

    Readings(Ticker ticker, InstantSource clock) {
        this.ticker = ticker;
        this.clock = clock;
        start = ticker.nanos() - 1;
    }

    public Optional<Reading> of(PortId port) {
        return Optional.ofNullable(latest.get(port));
    }

    public Failures failures(boolean ofSwitches) {
        return ofSwitches ? switches : adapters;
    }

    /** Those since the last call, oldest first. */
    synchronized List<ErrorRise> takeRises() {
        return Stream.generate(rises::poll).takeWhile(Objects::nonNull).toList();
    }

    /** Makes each port's next reading its first. */
    synchronized void startOver() {
        start = ticker.nanos();
        firsts.clear();
    }

    boolean isAfterStart(long nanos) {
        return nanos - start > 0;
    }

    Optional<Reading> takeFirst(PortId port) {
        return Optional.ofNullable(firsts.remove(port));
    }

    void countFailures(Collection<Agent> agents) {
        switches = failuresAmong(agents, true);
        adapters = failuresAmong(agents, false);
    }

    private static Failures failuresAmong(Collection<Agent> agents, boolean ofSwitches) {
        int timeouts = 0;
        int errors = 0;
        for (Agent agent : agents) {
            if ((agent.id.number() == 0) == ofSwitches) {
                timeouts += agent.silent ? 1 : 0;
                errors += agent.refused ? 1 : 0;
            }
        }
        return new Failures(timeouts, errors);
    }

    /**
     * Notes which links are or were not Active, and forgets the ports that have long been gone. Answers wait for it, so it
     * looks only at the nodes that have changed.
     */
    void follow(Snapshot snapshot) {
        Fabric before = fabric;
        fabric = snapshot.fabric();
        long now = ticker.nanos();
        Stream.concat(fabric.changedSince(before).stream(), before.changedSince(fabric).stream())
                .flatMap(node -> node.ports().stream().map(node::idOf))
                .filter(port -> latest.containsKey(port) && !isActive(port))
                .forEach(inactive::add);
        inactive.forEach(port -> latest.computeIfPresent(port, (id, last) -> last.inactiveAt(now)));
        List<PortId> gone =
                inactive.stream().filter(port -> linked(port).isEmpty()).toList();
        for (PortId port : gone) {
            firsts.remove(port);
            latest.computeIfPresent(
                    port,
                    (id, last) ->
                            now - last.nanos() > KEPT_WHEN_GONE || gone.size() > MAX_GONE ? null : last.outdated());
        }
        inactive.removeIf(port -> isActive(port) || !latest.containsKey(port));
    }

    private Optional<FabricPort> linked(PortId port) {
        return fabric.port(port).filter(found -> found.peer() != null);
    }

    private boolean isActive(PortId port) {
        return linked(port).filter(FabricPort::isActive).isPresent();
    }
}
