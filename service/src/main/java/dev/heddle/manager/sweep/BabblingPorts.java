package dev.heddle.manager.sweep;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sweep.schedule.PortCommand;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the ports that flood the manager with traps 129 to 131, by OpenSM's thresholds, and disables them if the policy
 * says so. The port's thread counts, and a sweep disables, since only that knows what a link is needed for.
 */
public final class BabblingPorts {
    private static final int TRAPS_TO_REPORT = 10;
    private static final int TRAPS_TO_DISABLE = 250;
    private static final int MAX_PORTS = 65_536;

    /** The pause that ends a run of traps: before it has been reported, and after. */
    private static final Duration SHORT_PAUSE = Duration.ofSeconds(5);

    private static final Duration LONG_PAUSE = Duration.ofMinutes(1);

    /** Between the sweeps for a port that could not be disabled. */
    private static final Duration NEXT_TRY = Duration.ofMinutes(1);

    /** What becomes of a trap once it is repressed. */
    public enum Handling {
        REPORT,
        IGNORE,
        /** A sweep that looks at every switch is needed. */
        SWEEP
    }

    private static final class TrapRun {
        long traps;
        long lastTrap;
        long nextTry;
        boolean due;
        boolean refusalTold;
    }

    private final SweepContext context;
    private final Map<PortId, TrapRun> runs;

    BabblingPorts(SweepContext context) {
        this.context = context;
        runs = CacheBuilder.newBuilder()
                .ticker(new Ticker() {
                    @Override
                    public long read() {
                        return context.ticker().nanos();
                    }
                })
                .expireAfterWrite(LONG_PAUSE)
                .maximumSize(MAX_PORTS)
                .<PortId, TrapRun>build()
                .asMap();
    }

    /** Counts a trap about the link of a port. */
    public synchronized Handling hear(PortId port) {
        long now = context.ticker().nanos();
        TrapRun run = runs.get(port);
        if (run == null || (run.traps <= TRAPS_TO_REPORT && now - run.lastTrap > SHORT_PAUSE.toNanos())) {
            run = new TrapRun();
            run.nextTry = now;
        }
        runs.put(port, run);
        run.lastTrap = now;
        boolean disables = context.settings().ports().disablesBabbling();
        if (++run.traps <= TRAPS_TO_REPORT) {
            return Handling.REPORT;
        }
        if (run.traps == TRAPS_TO_REPORT + 1) {
            tell(
                    EventType.PORT_BABBLING,
                    port,
                    "floods the manager with traps about its link, which are not reported until it has been quiet for a minute; "
                            + (disables ? "it is disabled at " + TRAPS_TO_DISABLE + " traps" : "check its cable"));
        }
        if (!disables || run.traps < TRAPS_TO_DISABLE || now - run.nextTry < 0) {
            return Handling.IGNORE;
        }
        run.nextTry = now + NEXT_TRY.toNanos();
        run.due = true;
        return Handling.SWEEP;
    }

    /** Those that are babbling now. */
    public synchronized List<PortId> ports() {
        return runs.entrySet().stream()
                .filter(run -> run.getValue().traps > TRAPS_TO_REPORT)
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Ends a master's sweep that has looked at every switch. Its mirror is of no use afterwards. */
    void disableDue(SweepRun sweep, List<Manager> managers) {
        if (!context.settings().ports().disablesBabbling()) {
            return;
        }
        for (PortId port : takeDue()) {
            Mirror mirror = sweep.mirror();
            if (mirror.findPort(port).isEmpty()) {
                continue;
            }
            // An adapter's own port, once disabled, is out of reach.
            PortId end = mirror.isSwitch(port.node()) ? port : mirror.peerOf(port);
            if (end == null || end.number() == 0 || !mirror.isSwitch(end.node())) {
                refuse(port, "it has no link to a switch");
            } else if (mirror.port(end).info().get(PortInfo.PHYSICAL_STATE) != PhysicalState.DISABLED.code()) {
                obstacle(end, mirror, managers)
                        .ifPresentOrElse(why -> refuse(port, why), () -> disable(sweep, port, end));
            }
        }
    }

    private synchronized List<PortId> takeDue() {
        List<PortId> due = runs.entrySet().stream()
                .filter(run -> run.getValue().due)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        runs.values().forEach(run -> run.due = false);
        return due;
    }

    private static Optional<String> obstacle(PortId end, Mirror mirror, List<Manager> managers) {
        PortId peer = mirror.peerOf(end);
        if (mirror.local().equals(peer)
                || managers.stream()
                        .anyMatch(other -> other.trusted() && other.port().equals(peer))) {
            return Optional.of("that would cut off a manager");
        }
        Mirror without = new Mirror(mirror.freeze());
        without.unlink(end);
        without.dropUnreachable();
        return without.switches().size() < mirror.switches().size()
                ? Optional.of("that would cut off a switch")
                : Optional.empty();
    }

    private void disable(SweepRun sweep, PortId port, PortId end) {
        Optional<String> failure = PortCommands.send(sweep, new PortCommand(end, PortCommand.Action.DISABLE));
        // A Set whose answer was lost may have been applied, so the next port must not count on this link.
        sweep.suspect(Set.of(end));
        sweep.mirror().unlink(end);
        sweep.mirror().dropUnreachable();
        String undo = "POST ports/" + end.node() + "-" + end.number() + ":enable";
        if (failure.isPresent()) {
            refuse(port, "its switch did not confirm the order (" + failure.get() + "); if it is down, " + undo);
            return;
        }
        synchronized (this) {
            runs.remove(port);
        }
        tell(EventType.PORT_DISABLED, port, "is disabled, as it went on babbling; once it is mended, " + undo);
    }

    private synchronized void refuse(PortId port, String why) {
        TrapRun run = runs.get(port);
        if (run != null && !run.refusalTold) {
            run.refusalTold = true;
            tell(EventType.PORT_BABBLING, port, "goes on babbling, and is not disabled: " + why);
        }
    }

    private void tell(EventType type, PortId port, String words) {
        context.events().add(type, context.history().names().port(port) + " " + words, port);
    }
}
