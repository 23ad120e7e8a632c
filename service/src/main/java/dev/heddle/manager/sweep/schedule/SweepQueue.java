package dev.heddle.manager.sweep.schedule;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The next sweep, into which all requests merge until it starts. So however many come, one sweep waits at most. */
public final class SweepQueue {
    /**
     * Both ends of a link report its loss, and so do all neighbours of a switch. Further traps are awaited this long.
     */
    private static final Duration QUIET = Duration.ofMillis(2);

    private static final Duration MAX_AGE = Duration.ofMillis(20);
    private static final Duration MAX_BACKOFF = Duration.ofSeconds(1);
    private static final int MAX_SUSPECTS = 4096;

    private final SweepHistory history;
    private final Ticker ticker;
    private final Runnable wake;
    private final Batching suspicions = new Batching(QUIET, MAX_AGE);

    @GuardedBy("this")
    private final Set<SweepKind> kinds = EnumSet.noneOf(SweepKind.class);

    @GuardedBy("this")
    private final Set<PortId> suspects = new LinkedHashSet<>();

    @GuardedBy("this")
    private final List<PortCommand> commands = new ArrayList<>();

    @GuardedBy("this")
    private @Nullable Sweep next;

    @GuardedBy("this")
    private boolean urgent;

    @GuardedBy("this")
    private long backoffNanos;

    @GuardedBy("this")
    private long backoffEnd;

    /** @param wake tells the control loop that there is something new */
    public SweepQueue(SweepHistory history, Ticker ticker, Runnable wake) {
        this.history = history;
        this.ticker = ticker;
        this.wake = wake;
        backoffEnd = ticker.nanos();
    }

    public synchronized Sweep request(SweepKind kind, String cause) {
        urgent = true;
        return add(kind, cause);
    }

    public synchronized Sweep request(PortCommand command, String cause) {
        commands.add(command);
        return request(SweepKind.REPAIR, Set.of(command.port()), cause);
    }

    public synchronized Sweep request(SweepKind kind, Set<PortId> ports, String cause) {
        suspects.addAll(ports);
        return request(kind, cause);
    }

    /** Asks for a look at these ports, or at every switch if there are none, once the burst is over. */
    public synchronized void suspect(Collection<PortId> ports, String cause) {
        boolean targeted = !ports.isEmpty() && suspects.size() < MAX_SUSPECTS;
        if (targeted) {
            suspects.addAll(ports);
        }
        suspicions.note(ticker.nanos());
        add(targeted ? SweepKind.REPAIR : SweepKind.LIGHT, cause);
    }

    @GuardedBy("this")
    private Sweep add(SweepKind kind, String cause) {
        Sweep sweep = next == null ? history.add() : next;
        next = sweep;
        kinds.add(kind);
        sweep.addCause(kind, cause);
        wake.run();
        return sweep;
    }

    /** Zero or less when a sweep is due; {@link Batching#NEVER} when none waits. */
    public synchronized long nanosUntilDue() {
        long now = ticker.nanos();
        return urgent ? 0 : Math.max(suspicions.nanosUntilDue(now), backoffEnd - now);
    }

    public synchronized Optional<SweepOrder> takeIfDue() {
        return nanosUntilDue() > 0 ? Optional.empty() : take();
    }

    public synchronized Optional<SweepOrder> take() {
        if (next == null) {
            return Optional.empty();
        }
        SweepOrder order =
                new SweepOrder(next, EnumSet.copyOf(kinds), new LinkedHashSet<>(suspects), List.copyOf(commands));
        next = null;
        urgent = false;
        kinds.clear();
        suspects.clear();
        commands.clear();
        suspicions.clear();
        return Optional.of(order);
    }

    /** While suspicions come to nothing the pause after each doubles, so a flood of traps cannot keep the loop busy. */
    public synchronized void noteOutcome(SweepReport report) {
        if (!report.wasQuiet()) {
            backoffNanos = 0;
        } else if (report.kind() == SweepKind.REPAIR || report.kind() == SweepKind.LIGHT) {
            boolean inQuickSuccession = ticker.nanos() - backoffEnd < MAX_BACKOFF.toNanos();
            backoffNanos = inQuickSuccession ? Math.min(2 * backoffNanos + QUIET.toNanos(), MAX_BACKOFF.toNanos()) : 0;
        }
        backoffEnd = ticker.nanos() + backoffNanos;
    }
}
