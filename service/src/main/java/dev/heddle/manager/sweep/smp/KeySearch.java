package dev.heddle.manager.sweep.smp;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.mkey.HeldKeys;
import dev.heddle.manager.mkey.HeldKeys.Held;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortAddress;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the M_Key of each SMP of one sweep. A Set carries the key that its port last showed. A Get goes through the keys
 * that the port may hold, until one is answered and, for an end port's PortInfo, until the port shows its key.
 */
public final class KeySearch {
    private final HeldKeys held;
    private final NeighborMemory neighbors;
    private final Mirror mirror;
    private final ManagementKey settings;

    /** What has worked in this sweep, for ports that may guard Gets. */
    private final Map<Guid, Long> working = new HashMap<>();

    /** Where in {@link ManagementKey#keysOf} the last search ended. Ports are read much as they were written, in runs. */
    private int likelySource = -1;

    public KeySearch(HeldKeys held, NeighborMemory neighbors, Mirror mirror) {
        this.held = held;
        this.neighbors = neighbors;
        this.mirror = mirror;
        settings = held.settings();
    }

    /** False if there is no key at all. */
    boolean isOn() {
        return !settings.isOff();
    }

    /** Whether a Set may have changed the port's key, or have had the wrong one. */
    boolean mayHoldAnotherKey(PortId agent) {
        return isOn()
                && mirror.findPort(agent)
                        .filter(port -> held.candidates(port.guid()).size() > 1)
                        .isPresent();
    }

    Trial begin(Request request) {
        Mad mad = request.mad();
        int hops = mad.get(Smp.HOP_COUNT);
        if (hops == 0) {
            return new Trial(request, held.ownPort(), mad.carries(PortInfo.TYPE) ? mirror.local() : null, null, false);
        }
        PortId at = mirror.local();
        PortId exit = at;
        for (int hop = 1; hop <= hops; hop++) {
            exit = new PortId(at.node(), mad.get(Smp.INITIAL_PATH.element(hop)));
            at = mirror.peerOf(exit);
            if (at == null) {
                return new Trial(request, hop == hops ? expectedBehind(exit) : null, null, exit, true);
            }
        }
        return new Trial(request, mirror.port(at).guid(), mirror.agentOf(at), exit, false);
    }

    /** The key of a port's last neighbour goes to whoever is there now, so it is used only where Gets may be guarded. */
    private @Nullable Guid expectedBehind(PortId exit) {
        if (!settings.dependsOnGuid()) {
            return null;
        }
        return mirror.findPort(exit)
                .flatMap(port -> neighbors.behind(NeighborMemory.at(port), settings.listed()))
                .map(PortAddress::guid)
                .filter(guid -> settings.mayNeedNeighbors() || guardsGets(held.ownPort()) || guardsGets(guid))
                .filter(guid -> !isAdapterElsewhere(guid))
                .orElse(null);
    }

    private boolean guardsGets(Guid port) {
        return held.of(port).filter(Held::guardsGets).isPresent();
    }

    private boolean isAdapterElsewhere(Guid port) {
        return held.of(port)
                .map(Held::agent)
                .flatMap(mirror::findPort)
                .map(FabricPort::peer)
                .isPresent();
    }

    /** The attempts at one request. */
    final class Trial {
        private final Request request;
        private final @Nullable Guid port;
        private final @Nullable PortId agent;
        private final @Nullable PortId place;
        private final boolean mayGuardGets;
        private final List<Long> sources;
        private final List<Long> keys;
        private int attempt;

        /** Whether the port has answered, so that a silence is a loss and no refusal. */
        private boolean answers;

        /**
         * @param agent absent unless the mirror is sure to have the port
         * @param place the last port by which the request leaves a node
         */
        private Trial(
                Request request, @Nullable Guid port, @Nullable PortId agent, @Nullable PortId place, boolean isProbe) {
            this.request = request;
            this.port = port;
            this.agent = agent;
            this.place = place;
            mayGuardGets = port == null || held.of(port).map(Held::guardsGets).orElse(true);
            sources = isSet() ? List.of() : port == null ? settings.keysOfAnyPort() : held.sourcesFor(port, place);
            List<Long> order = new ArrayList<>();
            Optional.ofNullable(port).map(working::get).ifPresent(order::add);
            if (mayGuardGets && likelySource >= 0 && likelySource < sources.size()) {
                order.add(sources.get(likelySource));
            }
            if (isProbe && port != null && !settings.needsNeighbors() && !guardsGets(port)) {
                // A probe is likely to be answered without the key of the last neighbour.
                order.add(settings.current().keyOfAnyPort());
            }
            Optional.ofNullable(port).map(held::keyFor).ifPresent(order::add);
            order.addAll(sources);
            keys = order.isEmpty()
                    ? List.of(settings.current().keyOfAnyPort())
                    : order.stream().distinct().toList();
        }

        private boolean isSet() {
            return request.mad().method() == Method.SET;
        }

        private long key() {
            return keys.get(attempt % keys.size());
        }

        private boolean isSearching() {
            return !isSet() && keys.size() > 1 && !answers;
        }

        /** Each key is tried once before any is tried with the request's retries, as a wrong one costs them all. */
        Request next() {
            return (isSearching() && attempt < keys.size() ? request.withRetries(0) : request).withMKey(key());
        }

        /** Empty if {@link #next} must be sent. */
        Optional<Outcome> hear(Outcome outcome) {
            if (outcome instanceof Outcome.TimedOut && isSearching()) {
                int rounds = Integer.valueOf(0).equals(request.retries()) ? 1 : 2;
                return ++attempt < rounds * keys.size() ? Optional.empty() : Optional.of(outcome);
            }
            if (!(outcome instanceof Outcome.Answered answered)) {
                return Optional.of(outcome);
            }
            if (isSearching() && mayGuardGets) {
                likelySource = attempt > 0 ? sources.indexOf(key()) : likelySource;
                if (port != null && agent != null) {
                    working.put(port, key());
                }
            }
            return port != null && agent != null && outcome.isOk() && isForEndPort(agent)
                    ? hearPortInfo(port, agent, answered.response())
                    : Optional.of(outcome);
        }

        private boolean isForEndPort(PortId target) {
            return request.mad().carries(PortInfo.TYPE)
                    && PortInfo.portOf(request.mad().modifier()) == target.number();
        }

        private Optional<Outcome> hearPortInfo(Guid guid, PortId target, Mad response) {
            PortInfo info = response.attribute(PortInfo.TYPE);
            if (HeldKeys.isHidden(info) && isSet()) {
                // A port may judge a Set's key by the new one. Later Sets repeat the answer, and would clear the key.
                info = info.with(
                        PortInfo.M_KEY, request.mad().attribute(PortInfo.TYPE).get(PortInfo.M_KEY));
            } else if (HeldKeys.isHidden(info)) {
                attempt = answers || attempt == 0 ? attempt + 1 : 0;
                answers = true;
                if (attempt < keys.size()) {
                    return Optional.empty();
                }
            }
            held.note(guid, target, place, info);
            working.remove(guid);
            if (guardsGets(guid)) {
                working.put(guid, held.keyFor(guid));
            }
            return Optional.of(new Outcome.Answered(
                    response.edit().set(Smp.DATA, info.toBytes()).build()));
        }
    }
}
