package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Fills tables by the rule of minhop, updn and dnup: each switch on its own deals destinations over the allowed ports,
 * passing over those that have more than the others. A port's further LIDs take the ports that follow, on other
 * switches if possible.
 */
public final class PortCounters {
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final int sw;
    private final byte[] row;
    private final int[] load = new int[Node.MAX_PORTS + 1];

    /**
     * How far the round robin moves on between target switches. If all tiers of a tree counted alike, the destinations
     * that a leaf sends to one spine would all leave that spine by one port.
     */
    private final int drift;

    /** Among the ports of the choice at hand: whose turn it is, and their load together. */
    private int cursor;

    private int dealt;

    private PortCounters(Destinations destinations, int sw, int drift) {
        this.destinations = destinations;
        this.graph = destinations.graph();
        this.sw = sw;
        this.drift = drift;
        row = UnicastTables.localRow(destinations, sw);
    }

    /** @param withSwitchLids whether to route to switches too, or to leave them to the completion pass */
    public static UnicastTables fill(Destinations destinations, NextHops nextHops, boolean withSwitchLids) {
        int[] tiers = Tiers.aboveHosts(destinations);
        byte[][] rows = IntStream.range(0, tiers.length)
                .parallel()
                .mapToObj(sw -> new PortCounters(destinations, sw, tiers[sw]).fillRow(nextHops, withSwitchLids))
                .toArray(byte[][]::new);
        return new UnicastTables(destinations, rows);
    }

    private byte[] fillRow(NextHops nextHops, boolean withSwitchLids) {
        for (NextHops.Choice choice : nextHops.choices(sw)) {
            int[] ports = ports(choice.channels());
            cursor = 0;
            dealt = 0;
            for (int port : ports) {
                dealt += load[port];
            }
            for (int target : choice.targets()) {
                routeAdapters(target, ports);
                if (withSwitchLids) {
                    row[destinations.ofSwitch(target)] = (byte) ports[target % ports.length];
                }
            }
        }
        return row;
    }

    private void routeAdapters(int target, int[] ports) {
        int first = destinations.firstAdapter(target);
        int end = destinations.end(target);
        if (first == end) {
            return;
        }
        if (ports.length == 1) {
            Arrays.fill(row, first, end, (byte) ports[0]);
            load[ports[0]] += destinations.adapterCount(target);
            return;
        }
        int lids = 1 << destinations.lmc();
        // However far one port is behind, it must not get all the adapters of one switch: other senders would too.
        int spare = Math.floorMod(-destinations.adapterCount(target), ports.length);
        int index = cursor;
        for (int base = first; base < end; base += lids) {
            for (; spare > 0 && (long) load[ports[index]] * ports.length > dealt; spare--) {
                index = index + 1 == ports.length ? 0 : index + 1;
            }
            row[base] = (byte) ports[index];
            for (int offset = 1; offset < lids; offset++) {
                row[base + offset] = (byte) ports[(index + offset) % ports.length];
            }
            load[ports[index]]++;
            dealt++;
            index = index + 1 == ports.length ? 0 : index + 1;
        }
        cursor = (index + drift) % ports.length;
    }

    private int[] ports(int[] channels) {
        int[] ports = destinations.lmc() == 0 ? channels.clone() : Diversity.interleave(graph, channels);
        for (int i = 0; i < ports.length; i++) {
            ports[i] = graph.port(ports[i]);
        }
        return ports;
    }
}
