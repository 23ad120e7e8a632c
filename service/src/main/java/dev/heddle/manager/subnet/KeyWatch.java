package dev.heddle.manager.subnet;

import dev.heddle.ib.Guid;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.mkey.HeldKeys;
import dev.heddle.manager.mkey.KeyCensus;
import dev.heddle.manager.mkey.KeyCensus.State;
import dev.heddle.manager.mkey.KeyProblem;
import dev.heddle.manager.mkey.KeyProblem.Kind;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.manager.sweep.Sweeper;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortAddress;
import dev.heddle.model.topology.PortId;
import dev.heddle.util.text.Counted;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Tells how well a subnet's keys protect it, and how far a change of them has come. Any thread may ask. */
public final class KeyWatch {
    /** OpenSM's default for the SM_Key and the SA's key. */
    private static final long WELL_KNOWN = 1;

    private static final int MIN_SECRET_BITS = 48;
    private static final Duration BETWEEN_COUNTS = Duration.ofSeconds(5);

    private final Subnet subnet;
    private final Election election;
    private final Sweeper sweeper;
    private final HeldKeys held;
    private final NeighborMemory neighbors;
    private final Executor idleTime;
    private final AtomicBoolean counting = new AtomicBoolean();
    private volatile ManagementKey announced = ManagementKey.NONE;
    private long lastCount;

    KeyWatch(
            Subnet subnet,
            Election election,
            Sweeper sweeper,
            HeldKeys held,
            NeighborMemory neighbors,
            Executor idleTime) {
        this.subnet = subnet;
        this.election = election;
        this.sweeper = sweeper;
        this.held = held;
        this.neighbors = neighbors;
        this.idleTime = idleTime;
    }

    /** It visits every end port. */
    public KeyCensus census() {
        return KeyCensus.of(
                held,
                subnet.snapshot().fabric(),
                held.settings().hasOldKeys() ? missingEndPorts() : List.of(),
                subnet.history().knowsLinkRecords()
                        && held.settings().equals(subnet.settings().sweeps().managementKey()));
    }

    private List<PortId> missingEndPorts() {
        return subnet.history().missing().links().stream()
                .map(Missing.MissingLink::link)
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .map(end -> subnet.history()
                                .lastSeen(end.node())
                                .filter(Node::isSwitch)
                                .isPresent()
                        ? new PortId(end.node(), 0)
                        : end)
                .toList();
    }

    /** For the master's tick. Says once that a change of keys is over. */
    void tick(long now) {
        ManagementKey key = held.settings();
        if (key.hasOldKeys()
                && Math.abs(now - lastCount) >= BETWEEN_COUNTS.toNanos()
                && counting.compareAndSet(false, true)) {
            lastCount = now;
            idleTime.execute(() -> {
                try {
                    announce(key);
                } finally {
                    counting.set(false);
                }
            });
        }
    }

    private void announce(ManagementKey key) {
        if (!key.equals(announced) && census().needsNoOldKey() && subnet.state() == ManagerState.MASTER) {
            announced = key;
            subnet.events()
                    .add(
                            EventType.M_KEYS_CHANGED,
                            "no port holds an old M_Key, so previous-m-keys and guid2mkey-file can be removed");
        }
    }

    public List<KeyProblem> problems() {
        SubnetSettings settings = subnet.settings();
        ManagementKey key = settings.sweeps().managementKey();
        List<KeyProblem> problems = new ArrayList<>();
        sweeper.unlistedManagers().stream()
                .filter(manager -> !settings.candidacy().allows(manager.guid()))
                .forEach(manager ->
                        problems.add(new KeyProblem(Kind.UNLISTED_MANAGER, manager.port(), manager.asUnlisted())));
        List<String> remedies = remedies(settings);
        if (!remedies.isEmpty()
                && !settings.observe()
                && !subnet.partitions().policy().isOpen()) {
            problems.add(new KeyProblem(
                    Kind.DEFAULT_KEYS,
                    null,
                    "root on any host can undo the partitions; set " + String.join("; ", remedies)));
        }
        weaknesses(key).forEach(detail -> problems.add(new KeyProblem(Kind.WEAK_KEYS, null, detail)));
        int old = key.hasOldKeys() ? census().count(State.OLD) : 0;
        if (old > 0) {
            problems.add(new KeyProblem(
                    Kind.OLD_M_KEYS,
                    null,
                    "an old M_Key is still on " + Counted.of(old, "port") + "; 'heddle keys' lists them"));
        }
        return problems;
    }

    private static List<String> remedies(SubnetSettings settings) {
        ManagementKey key = settings.sweeps().managementKey();
        List<String> remedies = new ArrayList<>();
        if (key.value() == 0) {
            remedies.add("m-key with m-key-per-port, as ports now obey anyone");
        } else if (key.levelInForce() == 0) {
            remedies.add("m-key-protection to 1 or more, as ports now show their M_Key to anyone");
        }
        if (hasWellKnownKey(settings.candidacy())) {
            remedies.add("sm-key and allowed-managers, as any OpenSM now counts as a peer");
        } else if (settings.candidacy().allowed().isEmpty()) {
            remedies.add("allowed-managers, as any host that starts a manager is now shown the SM_Key");
        }
        if (settings.saKey().value() == WELL_KNOWN) {
            remedies.add("sa-key, as the SA now shows anyone the SM_Key and all P_Key tables");
        }
        return remedies;
    }

    private static boolean hasWellKnownKey(Candidacy candidacy) {
        return candidacy.smKey() == WELL_KNOWN || candidacy.smKey() == 0;
    }

    private List<String> weaknesses(ManagementKey key) {
        List<String> details = new ArrayList<>();
        if (key.current().isPerPort() && key.levelInForce() < key.protectionLevel()) {
            details.add("ports answer anyone's Gets, as m-key-per-port guards them only with an m-key-lease");
        }
        if (key.current().isPerPort() && key.value() >>> MIN_SECRET_BITS == 0) {
            details.add("m-key is short enough for a host to find it from its own key; use 16 random digits");
        }
        if (key.current().isPerPort() && held.wasCommonKey(key.value())) {
            details.add("ports have held m-key itself, so their hosts can derive every port's key; change it");
        }
        if (key.needsNeighbors() && !neighbors.failure().isEmpty()) {
            details.add("after a restart, ports may be unreadable until their leases end: " + neighbors.failure());
        }
        return details;
    }

    /** Why these settings must not replace those in force; empty if they may. */
    public Optional<String> objectionTo(SubnetSettings wanted) {
        SubnetSettings next = subnet.settings().reloaded(wanted);
        return objectionTo(next, held.ownPort())
                .or(() -> objectionTo(next.candidacy()))
                .or(() -> objectionTo(next.sweeps().managementKey()));
    }

    /** An OpenSM that has only the default SM_Key may be a tenant's, which the list is there to depose. */
    private Optional<String> objectionTo(Candidacy next) {
        return Optional.ofNullable(election.term().leader())
                .filter(leader -> leader.trusted() && (leader.heddle() || !hasWellKnownKey(next)))
                .filter(leader -> !next.allows(leader.guid()))
                .map(leader -> "allowed-managers: the master, " + leader
                        + ", is not listed, so this manager would become a second master; list it, or stop it first."
                        + " If it is a stranger, restart this manager");
    }

    /** A manager that its peers ignore would be a second master. */
    static Optional<String> objectionTo(SubnetSettings settings, Guid own) {
        return settings.observe() || settings.candidacy().allowsOwn(own)
                ? Optional.empty()
                : Optional.of("allowed-managers: this manager's own port, " + own
                        + ", is not listed; add it, or set observe");
    }

    /** The keys in memory would do until the next restart or failover, and then the ports would be lost. */
    private Optional<String> objectionTo(ManagementKey next) {
        ManagementKey now = held.settings();
        if (next.equals(now)) {
            return Optional.empty();
        }
        Fabric fabric = subnet.snapshot().fabric();
        long stranded = held.all().entrySet().stream()
                .filter(port -> fabric.port(port.getValue().agent()).isPresent()
                        && !port.getValue().holds(0))
                .filter(port -> now.keysOf(port.getKey()).stream().anyMatch(port.getValue()::holds))
                .filter(port -> next.keysOf(port.getKey()).stream().noneMatch(port.getValue()::holds))
                .count();
        return stranded == 0
                ? Optional.empty()
                : Optional.of(
                        "m-key: the new settings lack the key that was last read from " + Counted.of(stranded, "port")
                                + "; list it in previous-m-keys, with /common or /per-port if m-key-per-port changes."
                                + " A standby reads the ports again with 'heddle sweep'");
    }

    /** The key that each port holds, or held when it left, by port GUID. These are secrets. */
    public Map<Guid, Long> keysByPort() {
        ManagementKey settings = held.settings();
        Map<Guid, Long> keys = new HashMap<>(settings.listed().byPort());
        for (Node node : subnet.history().withMissingNodes().nodes()) {
            node.endPorts().forEach(port -> {
                if (settings.isOff() || held.of(port.guid()).isPresent() || !keys.containsKey(port.guid())) {
                    keys.put(port.guid(), held.keyFor(port.guid()));
                }
            });
        }
        return keys;
    }

    /** For each end of a cable, the other, as they are or last were. */
    public Map<PortAddress, PortAddress> neighbors() {
        Fabric fabric = subnet.snapshot().fabric();
        Map<PortAddress, PortAddress> cables = new HashMap<>(neighbors.all());
        fabric.nodes().values().forEach(node -> cables.putAll(NeighborMemory.cablesOf(node, fabric)));
        // OpenSM expects each cable from both its ends.
        Map<PortAddress, PortAddress> all = Map.copyOf(cables);
        cables.entrySet().removeIf(cable -> !cable.getKey().equals(all.get(cable.getValue())));
        return cables;
    }
}
