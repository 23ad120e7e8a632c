package dev.heddle.manager.counters;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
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

    private final Ticker ticker;
    private final InstantSource clock;
    private volatile Failures switches = new Failures(0, 0);
    private volatile Failures adapters = new Failures(0, 0);

    final Visit.Ledger ledger = new Visit.Ledger() {
        @Override
        public void record(PortId port, Sample sample) {
            Reading last = latest.get(port);
            Reading next = new Reading(last, sample, clock.instant(), ticker.nanos());
            // Whoever sees the reading and then takes the rises must find its own among them.
            if (last != null) {
                ErrorRise.between(port, last, next).ifPresent(rises::add);
            }
            latest.put(port, next);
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
    }

    public Optional<Reading> of(PortId port) {
        return Optional.ofNullable(latest.get(port));
    }

    public Failures failures(boolean ofSwitches) {
        return ofSwitches ? switches : adapters;
    }

    /** Those since the last call, oldest first. */
    List<ErrorRise> takeRises() {
        return Stream.generate(rises::poll).takeWhile(Objects::nonNull).toList();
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

    void forgetAllBut(Topology topology) {
        long now = ticker.nanos();
        List<PortId> gone = latest.keySet().stream()
                .filter(port -> topology.peerOf(port) == null)
                .toList();
        for (PortId port : gone) {
            latest.computeIfPresent(
                    port,
                    (id, last) ->
                            now - last.nanos() > KEPT_WHEN_GONE || gone.size() > MAX_GONE ? null : last.outdated());
        }
    }
}
