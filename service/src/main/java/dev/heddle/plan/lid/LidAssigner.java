package dev.heddle.plan.lid;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.lid.LidSpace;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Gives every end port its LIDs. A port keeps the LID that it has, or else gets back the one remembered for it, since a
 * new LID costs a host its connections. The LIDs of absent ports are given away only when no other is left.
 */
public final class LidAssigner {
    private final Topology topology;
    private final int lmc;
    private final Map<Guid, Lid> remembered;
    private final int lastLid;
    private final LidSpace space;
    private final Map<Guid, LidRange> assigned = new HashMap<>();

    private LidAssigner(Topology topology, int lmc, Map<Guid, Lid> remembered) {
        this.topology = topology;
        this.lmc = lmc;
        this.remembered = remembered;
        lastLid = lastLid(topology);
        space = new LidSpace(lastLid);
    }

    /** Ports are left out of the answer only when the LIDs run out. */
    public static LidMap assign(Topology topology, int lmc, Map<Guid, Lid> remembered) {
        return new LidAssigner(topology, lmc, remembered).assign();
    }

    /** The highest LID that every switch can forward. */
    public static int lastLid(Topology topology) {
        int capacity = topology.nodes().stream()
                .map(Node::switchTraits)
                .filter(Objects::nonNull)
                .mapToInt(SwitchTraits::linearCapacity)
                .filter(entries -> entries > 0)
                .min()
                .orElse(Integer.MAX_VALUE);
        return Math.min(Lid.LAST_UNICAST, capacity - 1);
    }

    private LidMap assign() {
        List<EndPort> waiting = topology.endPorts();
        // Where two ports hold one LID, it stays with the one that it was given to.
        waiting = grant(waiting, port -> port.port().lid().equals(recall(port)) ? recall(port) : Lid.UNASSIGNED);
        waiting = grant(waiting, port -> port.port().lid());
        waiting = grant(waiting, this::recall);
        if (!waiting.isEmpty()) {
            waiting = grantLowest(waiting, freeLids(remembered));
            grantLowest(waiting, freeLids(Map.of()));
        }
        return new LidMap(assigned);
    }

    private Lid recall(EndPort port) {
        return remembered.getOrDefault(port.guid(), Lid.UNASSIGNED);
    }

    private int lmcOf(EndPort port) {
        return port.node().isSwitch() ? 0 : lmc;
    }

    private List<EndPort> grant(List<EndPort> ports, Function<EndPort, Lid> wish) {
        List<EndPort> refused = new ArrayList<>();
        for (EndPort port : ports) {
            LidRange range = new LidRange(wish.apply(port), lmcOf(port));
            if (space.claim(range)) {
                assigned.put(port.guid(), range);
            } else {
                refused.add(port);
            }
        }
        return refused;
    }

    /** Switches go first: they take single LIDs, and the fabric needs them most. */
    private List<EndPort> grantLowest(List<EndPort> ports, LidSpace from) {
        Function<EndPort, Lid> lowest =
                port -> from.claimLowest(lmcOf(port)).map(LidRange::base).orElse(Lid.UNASSIGNED);
        List<EndPort> refused = new ArrayList<>();
        for (boolean switches : new boolean[] {true, false}) {
            refused.addAll(grant(
                    ports.stream()
                            .filter(port -> port.node().isSwitch() == switches)
                            .toList(),
                    lowest));
        }
        return refused;
    }

    /** A copy of the LIDs still free, less those that absent ports may come back for. */
    private LidSpace freeLids(Map<Guid, Lid> reserved) {
        LidSpace spare = new LidSpace(lastLid);
        assigned.values().forEach(spare::claim);
        reserved.forEach((port, lid) -> {
            if (topology.endPort(port).isEmpty()) {
                // Only the base is remembered. An adapter's range is aligned, so anything else was a switch's.
                if (!spare.claim(new LidRange(lid, lmc))) {
                    spare.claim(new LidRange(lid, 0));
                }
            }
        });
        return spare;
    }
}
