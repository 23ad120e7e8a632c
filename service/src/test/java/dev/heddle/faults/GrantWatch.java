package dev.heddle.faults;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.AppliedSet;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks after every Set that no end port has been given a key that the last acknowledged policy denies it. */
final class GrantWatch {
    /** A Set that has left the manager cannot be called back by a change that is acknowledged while it travels. */
    private static final Duration MAX_FLIGHT = Duration.ofMillis(6);

    private final Scenario scenario;
    private final Simulator sim;

    /** The keys that each port has been given since it was reset. Its factory key counts once it is Active. */
    private final Map<PortId, Set<PKey>> given = new HashMap<>();

    /** When each port that still has its factory key was first set up, which is when that key was chosen for it. */
    private final Map<PortId, Long> setUpAt = new HashMap<>();

    /** The nodes whose GUIDs each has shown, besides its own. */
    private final SetMultimap<Guid, Guid> poses = HashMultimap.create();

    GrantWatch(Scenario scenario) {
        this.scenario = scenario;
        this.sim = scenario.sim;
    }

    void noteReset(Guid node) {
        given.keySet().removeIf(port -> port.node().equals(node));
        setUpAt.keySet().removeIf(port -> port.node().equals(node));
    }

    void notePose(Guid node, Guid original) {
        poses.put(node, original);
    }

    boolean hasHadTwin(Guid node) {
        return poses.containsKey(node) || poses.containsValue(node);
    }

    void check(AppliedSet set) {
        boolean ofKeys = set.attributeId() == PKeyBlock.TYPE.id();
        if (!ofKeys && set.attributeId() != PortInfo.TYPE.id()) {
            return;
        }
        for (EndPort port : sim.topology().endPorts()) {
            if (port.node().guid().equals(set.node())) {
                check(port, set);
            }
        }
    }

    private void check(EndPort port, AppliedSet set) {
        Set<PKey> now =
                sim.keys(port.id()).stream().filter(PKey::isValid).collect(Collectors.toCollection(TreeSet::new));
        PortInfo info = sim.portInfo(port.id());
        long chosenAt = sim.ticker().nanos();
        boolean untouched = !given.containsKey(port.id())
                && now.size() == 1
                && now.iterator().next().limited().equals(PKey.DEFAULT.limited());
        if (untouched) {
            if (info.get(PortInfo.MASTER_SM_LID) != 0) {
                setUpAt.putIfAbsent(port.id(), chosenAt);
            }
            if (port.node().isSwitch() || info.state() != PortState.ACTIVE) {
                return;
            }
            chosenAt = setUpAt.getOrDefault(port.id(), chosenAt);
        }
        Set<PKey> before = Objects.requireNonNullElse(given.put(port.id(), now), Set.of());
        for (PKey key : now) {
            boolean isNew = !before.contains(key) && !before.contains(key.full());
            if (isNew && !scenario.foreignIsWriting() && !isAllowed(port, key, chosenAt)) {
                scenario.violate("grant: " + port.id() + " was given " + key + " by " + set);
            }
        }
    }

    private boolean isAllowed(EndPort port, PKey key, long chosenAt) {
        if (mayHaveForeignKey(port, key) || (key.equals(PKey.DEFAULT) && hasShownAManagersGuid(port))) {
            return true;
        }
        return shown(port)
                .flatMap(id -> sim.topology().port(id).stream())
                .anyMatch(same -> scenario.operator.policiesSince(chosenAt - MAX_FLIGHT.toNanos()).stream()
                        .anyMatch(policy -> policy.allows(same.guid(), key)));
    }

    boolean hasShownAManagersGuid(EndPort port) {
        return shown(port).anyMatch(scenario::runsManager);
    }

    private Stream<PortId> shown(EndPort port) {
        return Stream.concat(
                        Stream.of(port.node().guid()), poses.get(port.node().guid()).stream())
                .map(node -> new PortId(node, port.id().number()));
    }

    /** Another manager's keys are remembered by GUID, so nodes that have shown the same GUID share them. */
    boolean mayHaveForeignKey(EndPort port, PKey key) {
        Guid node = port.node().guid();
        Stream<Guid> twins = poses.entries().stream()
                .filter(pose -> pose.getKey().equals(node) || pose.getValue().equals(node))
                .flatMap(pose -> Stream.of(pose.getKey(), pose.getValue()));
        return Stream.concat(Stream.of(node), twins)
                .flatMap(twin -> sim.topology().port(new PortId(twin, port.id().number())).stream())
                .anyMatch(same -> scenario.foreignAllows(same.guid(), key));
    }
}
