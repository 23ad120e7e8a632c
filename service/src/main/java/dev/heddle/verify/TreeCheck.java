package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.verify.Finding.BrokenTree;
import dev.heddle.verify.Finding.BrokenTree.Cause;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Checks that a multicast tree is a tree and serves its members, and floods it to find its turns. */
final class TreeCheck {
    /** @param turns each has the waiting buffer in its high half, and the buffer waited for in its low half */
    record Result(List<BrokenTree> faults, List<Finding.MissingVl> missingVls, long[] turns) {
        static final Result EMPTY = new Result(List.of(), List.of(), new long[0]);

        boolean hasTurns() {
            return turns.length > 0;
        }

        IntStream heads() {
            return Arrays.stream(turns).mapToInt(turn -> (int) turn);
        }

        /** This result with only the turns that the graph lacks. */
        Result beyond(Dependencies known) {
            return new Result(
                    faults,
                    missingVls,
                    Arrays.stream(turns)
                            .filter(turn -> !known.contains((int) (turn >>> Integer.SIZE), (int) turn))
                            .toArray());
        }

        void addTo(Dependencies dependencies) {
            for (long turn : turns) {
                dependencies.addAlone((int) (turn >>> Integer.SIZE), (int) turn);
            }
        }
    }

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final VlUse routedVls;
    private final int[] capacities;

    /** The components of the switches whose MFT holds an MLID, by the number of MFT sizes that are too small. */
    private final Map<Long, ConnectedComponents> capableComponents = new ConcurrentHashMap<>();

    TreeCheck(Destinations destinations, VlUse routedVls) {
        this.destinations = destinations;
        graph = destinations.graph();
        this.routedVls = routedVls;
        capacities = IntStream.range(0, graph.switchCount())
                .map(this::capacity)
                .distinct()
                .toArray();
    }

    private int capacity(int sw) {
        return Objects.requireNonNull(graph.node(sw).switchTraits()).multicastCapacity();
    }

    Result check(SpanningTree tree, ConnectedComponents components) {
        Flood flood = new Flood(null, VlAssignment.MULTICAST_SERVICE_LEVEL, components);
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            int channel = tree.towardsRoot()[sw];
            if (channel != SwitchGraph.NONE) {
                flood.forward(channel);
                flood.forward(graph.reverse(channel));
                flood.join(channel);
            }
        }
        for (int member = 0; member < destinations.count(); member++) {
            flood.send(member);
        }
        return flood.finish();
    }

    Result check(MulticastTree tree) {
        int entry = tree.mlid().value() - Lid.FIRST_MULTICAST;
        ConnectedComponents components = capableComponents.computeIfAbsent(
                Arrays.stream(capacities).filter(size -> size <= entry).count(),
                tooSmall -> new ConnectedComponents(graph, sw -> capacity(sw) > entry));
        Flood flood = new Flood(tree.mlid(), tree.serviceLevel(), components);
        int[] receivers = served(tree.receivers(), components);
        Map<Integer, BitSet> deliveries = new HashMap<>();
        for (int receiver : receivers) {
            deliveries
                    .computeIfAbsent(destinations.switchOf(receiver), sw -> new BitSet())
                    .set(destinations.portOf(receiver));
        }
        tree.ports().forEach((guid, ports) -> {
            int sw = graph.indexOf(guid);
            if (sw != SwitchGraph.NONE && components.of(sw) != SwitchGraph.NONE) {
                checkEntry(tree, sw, ports, deliveries.getOrDefault(sw, new BitSet()), flood);
            } else if (!ports.isEmpty()) {
                flood.fault(sw == SwitchGraph.NONE ? Cause.STRAY_PORT : Cause.BEYOND_CAPACITY, new PortId(guid, 0));
            }
        });
        for (int receiver : receivers) {
            if (!tree.portsOf(graph.node(destinations.switchOf(receiver)).guid())
                    .contains(destinations.portOf(receiver))) {
                flood.fault(Cause.MEMBER_MISSED, destinations.endPort(receiver).id());
            }
            flood.send(receiver);
        }
        Arrays.stream(served(tree.sendOnly(), components)).forEach(flood::send);
        return flood.finish();
    }

    /** The members that hang on a switch that can forward the group. No tree can serve the others. */
    private int[] served(Set<Guid> members, ConnectedComponents components) {
        return members.stream()
                .mapToInt(destinations::indexOf)
                .filter(member ->
                        member != Destinations.NONE && components.of(destinations.switchOf(member)) != SwitchGraph.NONE)
                .toArray();
    }

    private void checkEntry(MulticastTree tree, int sw, PortSet ports, BitSet deliveries, Flood flood) {
        ports.stream().filter(port -> !deliveries.get(port)).forEach(port -> {
            int channel = graph.channel(sw, port);
            if (channel == SwitchGraph.NONE) {
                flood.fault(Cause.STRAY_PORT, new PortId(graph.node(sw).guid(), port));
                return;
            }
            flood.forward(channel);
            PortId far = graph.sourcePort(graph.reverse(channel));
            if (!tree.portsOf(far.node()).contains(far.number())) {
                flood.fault(Cause.ONE_WAY, graph.sourcePort(channel));
            } else if (channel < graph.reverse(channel)) {
                flood.join(channel);
            }
        });
    }

    /** One tree's check. Its memory is in proportion to the tree, since there may be thousands of small ones. */
    private final class Flood {
        private final @Nullable Lid mlid;
        private final int serviceLevel;
        private final ConnectedComponents components;
        private final VlUse vlUse = routedVls.fresh();
        private final int vls = routedVls.vls().count();
        private final List<BrokenTree> faults = new ArrayList<>();
        private final Map<Integer, List<Integer>> channelsOut = new HashMap<>();
        private final Map<Integer, Integer> joinedTo = new HashMap<>();
        private final Map<Integer, Integer> partOfComponent = new HashMap<>();
        private final Set<Integer> filled = new HashSet<>();
        private final Queue<Integer> pending = new ArrayDeque<>();
        private int lastSendersSwitch = SwitchGraph.NONE;

        Flood(@Nullable Lid mlid, int serviceLevel, ConnectedComponents components) {
            this.mlid = mlid;
            this.serviceLevel = serviceLevel;
            this.components = components;
        }

        void fault(Cause cause, PortId port) {
            faults.add(new BrokenTree(mlid, cause, port));
        }

        void forward(int channel) {
            channelsOut
                    .computeIfAbsent(graph.source(channel), sw -> new ArrayList<>())
                    .add(channel);
        }

        /** Unites the parts at the two ends of a cable. */
        void join(int channel) {
            int near = part(graph.source(channel));
            int far = part(graph.target(channel));
            if (near == far) {
                fault(Cause.CYCLE, graph.sourcePort(channel));
            } else {
                joinedTo.put(near, far);
            }
        }

        private int part(int sw) {
            int part = sw;
            for (Integer above = joinedTo.get(part); above != null; above = joinedTo.get(part)) {
                int higher = joinedTo.getOrDefault(above, above);
                joinedTo.put(part, higher);
                part = higher;
            }
            return part;
        }

        /** Lets a member send, once all cables are joined. */
        void send(int member) {
            int sw = destinations.switchOf(member);
            if (sw == lastSendersSwitch && vlUse.ignoresPorts()) {
                return;
            }
            lastSendersSwitch = sw;
            int part = part(sw);
            if (partOfComponent.computeIfAbsent(components.of(sw), component -> part) != part) {
                fault(Cause.MEMBER_MISSED, destinations.endPort(member).id());
            }
            for (int channel : channelsOut.getOrDefault(sw, List.of())) {
                fill(destinations.portOf(member), channel);
            }
        }

        private int fill(int inPort, int channel) {
            int vl = vlUse.vl(inPort, channel, serviceLevel);
            if (vl == VlUse.DROPPED) {
                return VlUse.DROPPED;
            }
            int buffer = channel * vls + vl;
            if (filled.add(buffer)) {
                pending.add(buffer);
            }
            return buffer;
        }

        Result finish() {
            LongStream.Builder turns = LongStream.builder();
            while (!pending.isEmpty()) {
                int buffer = pending.remove();
                int back = graph.reverse(buffer / vls);
                for (int channel : channelsOut.getOrDefault(graph.source(back), List.of())) {
                    int next = channel == back ? VlUse.DROPPED : fill(graph.port(back), channel);
                    if (next != VlUse.DROPPED) {
                        turns.add((long) buffer << Integer.SIZE | next);
                    }
                }
            }
            return new Result(faults, vlUse.missing(), turns.build().toArray());
        }
    }
}
