package dev.heddle.manager.subnet;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.mkey.HeldKeys;
import dev.heddle.manager.mkey.KeySecret;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.BabblingPorts;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Represses every trap, and turns it into a suspicion for the next sweep or into an event. It runs on the port's thread. */
final class TrapListener {
    private static final int EVENTS_PER_PERIOD = 20;
    private static final Duration PERIOD = Duration.ofMinutes(1);

    private final Transport transport;
    private final HeldKeys keys;
    private final Supplier<Snapshot> snapshots;
    private final BiConsumer<List<PortId>, String> suspect;
    private final BabblingPorts babbling;
    private final EventLog events;
    private final Ticker ticker;
    private long periodStart;
    private int eventsInPeriod;

    TrapListener(
            Transport transport,
            HeldKeys keys,
            Supplier<Snapshot> snapshots,
            BiConsumer<List<PortId>, String> suspect,
            BabblingPorts babbling,
            EventLog events,
            Ticker ticker) {
        this.transport = transport;
        this.keys = keys;
        this.snapshots = snapshots;
        this.suspect = suspect;
        this.babbling = babbling;
        this.events = events;
        this.ticker = ticker;
        periodStart = ticker.nanos();
    }

    /** Returns false for a trap of a flood, of which nobody else need hear. */
    boolean receive(Incoming trap) {
        Snapshot snapshot = snapshots.get();
        Optional<PortId> local = Optional.ofNullable(snapshot.fabric().local());
        // A trap that never left the local node has no source LID.
        Lid source = trap.from().lid().isUnicast()
                ? trap.from().lid()
                : local.flatMap(snapshot.fabric()::port)
                        .map(port -> port.info().lid())
                        .orElse(Lid.UNASSIGNED);
        Optional<EndPort> sender = snapshot.lids().portOf(source).flatMap(snapshot.topology()::endPort);
        // A repress with the right key ends the lease that a violation has begun, and one with a wrong key begins one.
        KeySecret secret = keys.settings().current();
        sender.map(port -> keys.keyFor(port.guid()))
                .or(() -> secret.isPerPort() ? Optional.empty() : Optional.of(secret.value()))
                .ifPresent(mKey -> transport.post(
                        trap.from().lid().isUnicast() ? trap.from() : Address.smp(source),
                        trap.mad().response(MadStatus.OK).with(Smp.M_KEY, mKey)));

        Notice notice = trap.mad().attribute(Notice.TYPE);
        if (notice.trap().filter(TrapListener::isAboutLink).isPresent()
                && sender.isPresent()
                && isOfAFlood(portOf(notice, sender.get()))) {
            return false;
        }
        notice.trap().ifPresent(kind -> {
            String cause = "trap " + kind.number() + " from LID " + source;
            switch (kind) {
                case LINK_STATE_CHANGED, LOCAL_CHANGE, SYSTEM_IMAGE_GUID_CHANGED ->
                    suspect.accept(sender.map(EndPort::id).stream().toList(), cause);
                default -> report(kind, notice, cause, sender);
            }
        });
        return true;
    }

    private static boolean isAboutLink(Trap kind) {
        return kind == Trap.LINK_INTEGRITY || kind == Trap.BUFFER_OVERRUN || kind == Trap.FLOW_CONTROL_WATCHDOG;
    }

    /** A host can get no link but its own disabled, whatever its notice names. */
    private static PortId portOf(Notice notice, EndPort sender) {
        int number = notice.get(Notice.PORT);
        return sender.node().isSwitch() && number <= sender.node().portCount()
                ? new PortId(sender.node().guid(), number)
                : sender.id();
    }

    private boolean isOfAFlood(PortId port) {
        BabblingPorts.Handling handling = babbling.hear(port);
        if (handling == BabblingPorts.Handling.SWEEP) {
            suspect.accept(List.of(), "a port babbles");
        }
        return handling != BabblingPorts.Handling.REPORT;
    }

    private void report(Trap kind, Notice notice, String cause, Optional<EndPort> sender) {
        long now = ticker.nanos();
        if (now - periodStart > PERIOD.toNanos()) {
            periodStart = now;
            eventsInPeriod = 0;
        }
        if (eventsInPeriod == EVENTS_PER_PERIOD) {
            return;
        }
        boolean aboutLink = isAboutLink(kind);
        String message = cause
                + sender.map(port -> " ('" + port.node().description() + "')").orElse("") + ": "
                + kind.name().toLowerCase(Locale.ROOT).replace('_', ' ')
                + (aboutLink
                        ? " at port " + notice.get(Notice.PORT)
                        : " in a packet from LID " + notice.get(Notice.LID))
                + (++eventsInPeriod == EVENTS_PER_PERIOD ? "; further traps of this minute are not reported" : "");
        List<PortId> ports =
                sender
                        .map(port -> aboutLink ? new PortId(port.node().guid(), notice.get(Notice.PORT)) : port.id())
                        .stream()
                        .toList();
        events.add(EventType.TRAP, message, ports, "");
    }
}
