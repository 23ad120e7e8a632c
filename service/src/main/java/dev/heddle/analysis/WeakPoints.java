package dev.heddle.analysis;

import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds all single points of failure in one depth-first search (Hopcroft and Tarjan, 1973). */
public final class WeakPoints {
    private final SwitchGraph graph;
    private final List<WeakPoint> found = new ArrayList<>();
    private final int[] attached;
    private final int[] below;

    /** The switches in the order of their discovery, and each one's place in it from 1. */
    private final List<Integer> order = new ArrayList<>();

    private final int[] place;

    /** The earliest place that a switch's subtree reaches without the cable to its parent. */
    private final int[] low;

    private final int[] towardsParent;
    private final int[] nextChannel;

    /** The hosts of the subtrees that hang on a switch alone: all of them, and those of the largest. */
    private final int[] hanging;

    private final int[] largestHanging;

    private WeakPoints(SwitchGraph graph) {
        this.graph = graph;
        int switches = graph.switchCount();
        attached = new int[switches];
        below = new int[switches];
        place = new int[switches];
        low = new int[switches];
        towardsParent = new int[switches];
        nextChannel = new int[switches];
        hanging = new int[switches];
        largestHanging = new int[switches];
    }

    /** The weak points that cut off most hosts come first. */
    public static List<WeakPoint> of(SwitchGraph graph) {
        WeakPoints search = new WeakPoints(graph);
        graph.topology().endPorts().forEach(search::addHostLink);
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            if (search.place[sw] == 0) {
                search.searchComponent(sw);
            }
        }
        return search.found.stream()
                .filter(point -> point.hosts() > 0)
                .sorted(Comparator.comparingInt(WeakPoint::hosts).reversed().thenComparing(WeakPoint::place))
                .toList();
    }

    private void addHostLink(EndPort host) {
        PortId peer = host.port().peer();
        if (peer == null || !host.node().isHost()) {
            return;
        }
        int sw = graph.indexOf(peer.node());
        PortId lowerEnd = new Link(host.id(), peer).a();
        if (sw != SwitchGraph.NONE) {
            attached[sw]++;
            found.add(new WeakPoint(lowerEnd, 1, 1));
        } else if (lowerEnd.equals(peer)) {
            found.add(new WeakPoint(lowerEnd, 2, 2));
        }
    }

    private void searchComponent(int root) {
        order.clear();
        enter(root, SwitchGraph.NONE);
        int sw = root;
        while (sw != root || nextChannel[root] < graph.endChannel(root)) {
            sw = nextChannel[sw] < graph.endChannel(sw) ? advance(sw, nextChannel[sw]++) : retreat(sw);
        }
        int total = below[root];
        for (int member : order) {
            int largestLeft = Math.max(largestHanging[member], total - attached[member] - hanging[member]);
            found.add(new WeakPoint(new PortId(graph.node(member).guid(), 0), total - largestLeft, attached[member]));
            if (member != root && low[member] == place[member]) {
                int smallerSide = Math.min(below[member], total - below[member]);
                found.add(new WeakPoint(graph.link(towardsParent[member]).a(), smallerSide, 0));
            }
        }
    }

    private void enter(int sw, int channelBack) {
        order.add(sw);
        place[sw] = order.size();
        low[sw] = place[sw];
        below[sw] = attached[sw];
        towardsParent[sw] = channelBack;
        nextChannel[sw] = graph.firstChannel(sw);
    }

    private int advance(int sw, int channel) {
        int next = graph.target(channel);
        if (place[next] == 0) {
            enter(next, graph.reverse(channel));
            return next;
        }
        if (channel != towardsParent[sw]) {
            low[sw] = Math.min(low[sw], place[next]);
        }
        return sw;
    }

    private int retreat(int sw) {
        int parent = graph.target(towardsParent[sw]);
        low[parent] = Math.min(low[parent], low[sw]);
        below[parent] += below[sw];
        if (low[sw] >= place[parent]) {
            hanging[parent] += below[sw];
            largestHanging[parent] = Math.max(largestHanging[parent], below[sw]);
        }
        return parent;
    }
}
