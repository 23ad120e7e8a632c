package dev.heddle.manager.congestion;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.snapshot.PortStanding.Kind;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.port.CongestionPolicy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Keeps every switch and adapter port at the settings for congestion control. It has no thread and never waits:
 * {@link #step} starts the visits that are due, and each answer sends the next request. Nothing is sent during a sweep.
 */
public final class CongestionWriter {
    private static final long LOOK_EVERY = Duration.ofMillis(500).toNanos();
    private static final long FIRST_RETRY = Duration.ofSeconds(1).toNanos();

    /** A node may lose its settings without losing a link, as when somebody runs ibccconfig. */
    private static final long AUDIT_EVERY = Duration.ofMinutes(10).toNanos();

    private static final int SILENCES_TO_GIVE_UP = 4;

    private static final class Target {
        EndPort port;
        Kind standing = Kind.CONGESTION_CONTROL_PENDING;
        int silences;
        long nextVisit;
        boolean busy;

        /** Whether it may have restarted since its last visit began. */
        boolean suspect = true;

        Target(EndPort port) {
            this.port = port;
        }
    }

    private record Errand(Target target, Address address, CongestionVisit visit) {}

    private final Transport transport;
    private final Ticker ticker;
    private final BooleanSupplier isMaster;
    private final BooleanSupplier isSweeping;
    private final Deque<Errand> waiting = new ArrayDeque<>();
    private Map<PortId, Target> targets = Map.of();
    private CongestionPolicy policy = CongestionPolicy.OFF;
    private long followedRevision = -1;
    private long nextLook;
    private int inFlight;
    private boolean sending;

    public CongestionWriter(Transport transport, Ticker ticker, BooleanSupplier isMaster, BooleanSupplier isSweeping) {
        this.transport = transport;
        this.ticker = ticker;
        this.isMaster = isMaster;
        this.isSweeping = isSweeping;
        nextLook = ticker.nanos();
    }

    /** Call it at least twice a second. */
    public synchronized void step(Snapshot snapshot, CongestionPolicy wanted) {
        CongestionPolicy latest = isMaster.getAsBoolean() ? wanted : CongestionPolicy.OFF;
        if (!latest.equals(policy)) {
            policy = latest;
            targets = Map.of();
            waiting.clear();
            followedRevision = -1;
        }
        if (!policy.enabled() || isSweeping.getAsBoolean() || snapshot.plan().isEmpty()) {
            return;
        }
        long now = ticker.nanos();
        if (now - nextLook >= 0) {
            nextLook = now + LOOK_EVERY;
            follow(snapshot);
            beginDueVisits(snapshot, now);
        }
        send();
    }

    /** A node that restarts loses its settings, and its links with them. */
    public synchronized void noteSweep(Changes changes) {
        Changes.Sample<Link> cameUp = changes.linksAdded();
        Stream<Target> affected = cameUp.count() > cameUp.first().size()
                ? targets.values().stream()
                : cameUp.first().stream()
                        .flatMap(link -> Stream.of(link.a(), link.b()))
                        .flatMap(end -> Stream.of(end, new PortId(end.node(), 0)))
                        .flatMap(id -> Stream.ofNullable(targets.get(id)));
        affected.forEach(target -> target.suspect = true);
    }

    /** By end port; empty unless this manager is master and congestion control is enabled. */
    public synchronized Map<PortId, Kind> standings() {
        return ImmutableMap.copyOf(Maps.transformValues(targets, target -> target.standing));
    }

    private void follow(Snapshot snapshot) {
        if (snapshot.unicastRevision() == followedRevision) {
            return;
        }
        followedRevision = snapshot.unicastRevision();
        Map<PortId, Target> found = new LinkedHashMap<>();
        for (EndPort port : snapshot.topology().endPorts()) {
            boolean hasSettings = port.node().isSwitch()
                    ? policy.switches().isSet(SwitchCongestionSetting.CONTROL_MAP)
                    : port.node().type() == NodeType.ADAPTER;
            if (hasSettings
                    && port.port().lid().isUnicast()
                    && snapshot.fabric()
                            .port(port.id())
                            .filter(FabricPort::isActive)
                            .isPresent()) {
                Target target = targets.get(port.id());
                if (target == null
                        || !target.port.port().lid().equals(port.port().lid())) {
                    target = new Target(port);
                }
                target.port = port;
                found.put(port.id(), target);
            }
        }
        targets = found;
    }

    private void beginDueVisits(Snapshot snapshot, long now) {
        int keyIndex = Optional.ofNullable(snapshot.fabric().local())
                .flatMap(snapshot.fabric()::port)
                .map(local -> Objects.requireNonNullElse(local.pKeys(), List.<PKey>of())
                        .indexOf(PKey.DEFAULT))
                .orElse(0);
        for (Target target : targets.values()) {
            boolean timeIsUp = target.standing != Kind.CONGESTION_CONTROL_UNSUPPORTED && now - target.nextVisit >= 0;
            if (target.busy || !(target.suspect || timeIsUp)) {
                continue;
            }
            Lid lid = target.port.port().lid();
            Errand errand = new Errand(
                    target,
                    new Address(lid, 1, snapshot.slFromManager(lid), 0, Math.max(0, keyIndex), null),
                    new CongestionVisit(target.port.node(), policy));
            // A node that has restarted must not wait behind those that never answer.
            if (target.suspect && target.silences == 0) {
                waiting.addFirst(errand);
            } else {
                waiting.addLast(errand);
            }
            target.busy = true;
            target.suspect = false;
        }
    }

    /** A request may end within the call that submits it, so a flag keeps the sending from recursing. */
    private void send() {
        if (sending) {
            return;
        }
        sending = true;
        try {
            while (inFlight < policy.window()
                    && !waiting.isEmpty()
                    && isMaster.getAsBoolean()
                    && !isSweeping.getAsBoolean()) {
                Errand errand = waiting.remove();
                if (isCurrent(errand)) {
                    inFlight++;
                    transport.submit(
                            new Request(errand.address(), errand.visit().request()), outcome -> ended(errand, outcome));
                }
            }
        } finally {
            sending = false;
        }
    }

    /** False once the settings have changed, or the port has gone or has another LID. */
    private boolean isCurrent(Errand errand) {
        return errand.target().equals(targets.get(errand.target().port.id()));
    }

    private synchronized void ended(Errand errand, Outcome outcome) {
        inFlight--;
        if (isCurrent(errand)) {
            errand.visit()
                    .take(outcome)
                    .ifPresentOrElse(standing -> finish(errand.target(), standing), () -> waiting.addFirst(errand));
        }
        send();
    }

    private void finish(Target target, Kind standing) {
        target.busy = false;
        target.silences =
                standing == Kind.CONGESTION_CONTROL_SILENT ? Math.min(target.silences + 1, SILENCES_TO_GIVE_UP) : 0;
        boolean triesSoon = target.silences > 0 && target.silences < SILENCES_TO_GIVE_UP;
        target.standing = triesSoon ? Kind.CONGESTION_CONTROL_PENDING : standing;
        target.nextVisit = ticker.nanos() + (triesSoon ? FIRST_RETRY << target.silences : AUDIT_EVERY);
    }
}
