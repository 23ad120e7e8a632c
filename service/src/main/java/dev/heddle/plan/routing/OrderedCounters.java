package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills tables as {@link PortCounters} does, but one adapter at a time in the operator's order: each switch gives it the
 * allowed port that has the fewest so far. An ignored port never counts any, and so takes nearly all that it may.
 */
public final class OrderedCounters {
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final int sw;
    private final int tier;
    private final BitSet ignored;
    private final byte[] row;
    private final int[] load = new int[Node.MAX_PORTS + 1];

    /** By port, the adapters that it has of the target switch at hand. It stays empty while listed ports are dealt. */
    private final int[] ofTarget = new int[Node.MAX_PORTS + 1];

    /** The ports to some target switches. */
    private final class Round {
        private final int[] ports;
        private int dealt;

        Round(int[] channels) {
            int[] inTurn = destinations.lmc() == 0 ? channels : Diversity.interleave(graph, channels);
            ports = Arrays.stream(inTurn).map(graph::port).toArray();
        }

        /** Above the leaves each round starts further on, or all that one leaf port brings would leave by one port. */
        int next() {
            int index = dealt++ / ports.length * tier % ports.length;
            int best = index;
            for (int looked = 1; looked < ports.length; looked++) {
                index = index + 1 == ports.length ? 0 : index + 1;
                best = burden(ports[index]) < burden(ports[best]) ? index : best;
            }
            return best;
        }
    }

    private OrderedCounters(Destinations destinations, int sw, int tier, BitSet ignored) {
        this.destinations = destinations;
        this.graph = destinations.graph();
        this.sw = sw;
        this.tier = tier;
        this.ignored = ignored;
        row = UnicastTables.localRow(destinations, sw);
    }

    /**
     * @param withSwitchLids whether to route to switches too, or to leave them to the completion pass
     * @param former entries that stay wherever they are allowed
     */
    public static UnicastTables fill(
            Destinations destinations,
            NextHops nextHops,
            boolean withSwitchLids,
            PortPreferences preferences,
            @Nullable UnicastTables former) {
        if (former == null && !preferences.changesDealing()) {
            return PortCounters.fill(destinations, nextHops, withSwitchLids);
        }
        int[] tiers = Tiers.aboveHosts(destinations);
        PortPreferences.Order order = preferences.dealingOrder(destinations);
        BitSet ignored = preferences.ignoredChannels(destinations.graph());
        byte[][] rows = IntStream.range(0, tiers.length)
                .parallel()
                .mapToObj(sw -> {
                    OrderedCounters counters = new OrderedCounters(destinations, sw, tiers[sw], ignored);
                    if (former != null) {
                        counters.keep(former, nextHops, withSwitchLids);
                    }
                    return counters.deal(order, nextHops, withSwitchLids);
                })
                .toArray(byte[][]::new);
        return new UnicastTables(destinations, rows);
    }

    private void keep(UnicastTables former, NextHops nextHops, boolean withSwitchLids) {
        for (int destination = 0; destination < row.length; destination++) {
            int channel = former.channel(sw, destination);
            if (channel != SwitchGraph.NONE
                    && (withSwitchLids || !destinations.isSwitch(destination))
                    && nextHops.allows(channel, destinations.switchOf(destination))) {
                enter(destination, graph.port(channel));
            }
        }
    }

    private byte[] deal(PortPreferences.Order order, NextHops nextHops, boolean withSwitchLids) {
        @Nullable Round[] rounds = new Round[graph.switchCount()];
        for (NextHops.Choice choice : nextHops.choices(sw)) {
            Round round = new Round(choice.channels());
            for (int target : choice.targets()) {
                rounds[target] = round;
                if (withSwitchLids) {
                    enter(destinations.ofSwitch(target), round.ports[target % round.ports.length]);
                }
            }
        }
        Arrays.stream(order.listed()).forEach(base -> route(base, rounds));
        int target = SwitchGraph.NONE;
        for (int base : order.others()) {
            if (destinations.switchOf(base) != target) {
                target = destinations.switchOf(base);
                countAdaptersOf(target);
            }
            int port = route(base, rounds);
            if (counts(port)) {
                ofTarget[port]++;
            }
        }
        return row;
    }

    /** One port must not get all the adapters of a switch, however far it is behind: other senders would do so too. */
    private long burden(int port) {
        return (long) ofTarget[port] << Integer.SIZE | load[port];
    }

    private void countAdaptersOf(int target) {
        Arrays.fill(ofTarget, 0);
        for (int base = destinations.firstAdapter(target);
                base < destinations.end(target);
                base += 1 << destinations.lmc()) {
            if (counts(Byte.toUnsignedInt(row[base]))) {
                ofTarget[Byte.toUnsignedInt(row[base])]++;
            }
        }
    }

    /** Returns the port that the base LID got, or no route if it got none just now. */
    private int route(int base, @Nullable Round[] rounds) {
        Round round = rounds[destinations.switchOf(base)];
        if (round == null) {
            return UnicastTables.NO_ROUTE;
        }
        boolean isNew = row[base] == (byte) UnicastTables.NO_ROUTE;
        int index = round.next();
        for (int offset = 0; offset < 1 << destinations.lmc(); offset++) {
            enter(base + offset, round.ports[(index + offset) % round.ports.length]);
        }
        return isNew ? round.ports[index] : UnicastTables.NO_ROUTE;
    }

    /** Fills a gap, and leaves an entry that is there. */
    private void enter(int destination, int port) {
        if (row[destination] == (byte) UnicastTables.NO_ROUTE) {
            row[destination] = (byte) port;
            if (counts(port) && !destinations.isSwitch(destination) && destinations.lidOffset(destination) == 0) {
                load[port]++;
            }
        }
    }

    private boolean counts(int port) {
        int channel = graph.channel(sw, port);
        return channel != SwitchGraph.NONE && !ignored.get(channel);
    }
}
