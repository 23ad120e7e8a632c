package dev.heddle.plan.routing.engine.ftree;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * Fills one switch's table. Of the ports that are allowed for a destination, it takes one to the next switch of the
 * main path, or else into that switch's plane. Destinations that a missing or full cable turns away fill up the
 * emptiest ports.
 */
final class TreeRow {
    /** An uplink is full at this multiple of its even share, as when it is the last of several parallel cables. */
    private static final double FULL = 1.15;

    private record Strays(int[] ports, int[] destinations) {}

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Planes planes;
    private final MainPaths paths;
    private final int[] heights;
    private final int sw;
    private final MainPaths.Level here;
    private final boolean isLeaf;
    private final byte[] row;
    private final int[] load = new int[Node.MAX_PORTS + 1];

    /** The ports of the choice at hand, by the switch and by the plane that they lead to. */
    private final int[][] toSwitch;

    private final int[][] toPlane;
    private final int uplinkLimit;
    private int limit;
    private int[] strays = new int[Long.SIZE];
    private int strayCount;

    TreeRow(Destinations destinations, Planes planes, MainPaths paths, int[] heights, int sw) {
        this.destinations = destinations;
        this.graph = destinations.graph();
        this.planes = planes;
        this.paths = paths;
        this.heights = heights;
        this.sw = sw;
        here = paths.at(heights[sw]);
        isLeaf = !hasLowerNeighbour();
        row = UnicastTables.localRow(destinations, sw);
        toSwitch = new int[graph.switchCount() + 1][];
        toPlane = new int[planes.count() + 1][];
        int passing = isLeaf ? paths.count() : here.inPlane()[planes.of(sw)];
        uplinkLimit = (int) Math.ceil(FULL * passing / Math.max(planes.uplinks(sw).length, 1));
    }

    private boolean hasLowerNeighbour() {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (heights[graph.target(channel)] < heights[sw]) {
                return true;
            }
        }
        return false;
    }

    byte[] fill(NextHops nextHops) {
        List<Strays> turnedAway = new ArrayList<>();
        for (NextHops.Choice choice : nextHops.choices(sw)) {
            if (choice.channels().length == 1) {
                fillWith(graph.port(choice.channels()[0]), choice.targets());
            } else {
                turnedAway.add(guide(planes.inOrder(choice.channels()), choice.targets()));
            }
        }
        turnedAway.forEach(this::place);
        return row;
    }

    private void fillWith(int port, int[] targets) {
        for (int target : targets) {
            Arrays.fill(row, destinations.ofSwitch(target), destinations.end(target), (byte) port);
        }
    }

    private Strays guide(int[] channels, int[] targets) {
        int[] ports = new int[channels.length];
        for (int i = 0; i < ports.length; i++) {
            ports[i] = graph.port(channels[i]);
        }
        bundle(channels, ports, graph::target, toSwitch);
        bundle(channels, ports, channel -> planes.of(graph.target(channel)), toPlane);
        boolean upwards = heights[graph.target(channels[0])] > heights[sw];
        MainPaths.Level next = paths.at(heights[sw] + (upwards ? 1 : -1));
        limit = upwards ? uplinkLimit : Integer.MAX_VALUE;
        strayCount = 0;
        for (int target : targets) {
            guideTo(target, ports, next);
        }
        for (int channel : channels) {
            toSwitch[graph.target(channel)] = null;
            toPlane[planes.of(graph.target(channel))] = null;
        }
        return new Strays(ports, Arrays.copyOf(strays, strayCount));
    }

    /** Channels with one key are consecutive. */
    private static void bundle(int[] channels, int[] ports, IntUnaryOperator key, int[][] bundles) {
        int start = 0;
        for (int end = 1; end <= channels.length; end++) {
            int shared = key.applyAsInt(channels[start]);
            if (end == channels.length || key.applyAsInt(channels[end]) != shared) {
                bundles[shared] = Arrays.copyOfRange(ports, start, end);
                start = end;
            }
        }
    }

    private void guideTo(int target, int[] ports, MainPaths.Level next) {
        int turn = (target + planes.seat(sw)) % ports.length;
        row[destinations.ofSwitch(target)] = (byte) ports[turn];
        int ownPlane = planes.of(sw);
        for (int destination = destinations.firstAdapter(target);
                destination < destinations.end(target);
                destination++) {
            if (isLeaf || here.plane()[destination] == ownPlane) {
                guideBusy(destination, ports, next);
            } else {
                // Little of this destination's traffic comes here, so it must not count as load.
                int[] bundle = toSwitch[next.via()[destination]];
                turn = turn + 1 == ports.length ? 0 : turn + 1;
                row[destination] = (byte) (bundle == null ? ports[turn] : pick(bundle, next.ordinal()[destination]));
            }
        }
    }

    private void guideBusy(int destination, int[] ports, MainPaths.Level next) {
        int via = next.via()[destination];
        int[] bundle = toSwitch[via] != null ? toSwitch[via] : toPlane[next.plane()[destination]];
        int port = 0;
        if (bundle != null) {
            port = bundle.length == 1 ? bundle[0] : amongParallel(bundle, destination, next);
        } else if (via == graph.switchCount()) {
            port = pick(ports, next.ordinal()[destination] + planes.seat(sw));
        }
        if (port != 0 && load[port] < limit) {
            row[destination] = (byte) port;
            load[port]++;
        } else {
            strays = strayCount < strays.length ? strays : Arrays.copyOf(strays, 2 * strayCount);
            strays[strayCount++] = destination;
        }
    }

    private int amongParallel(int[] bundle, int destination, MainPaths.Level next) {
        if (here.via()[destination] == sw) {
            int main = graph.port(here.down()[destination]);
            for (int port : bundle) {
                if (port == main) {
                    return port;
                }
            }
        }
        return pick(bundle, next.ordinal()[destination]);
    }

    private static int pick(int[] ports, int ordinal) {
        return ports[ordinal % ports.length];
    }

    private void place(Strays group) {
        LeastLoaded picker = new LeastLoaded(group.ports, load);
        picker.skip(planes.seat(sw));
        for (int destination : group.destinations) {
            row[destination] = (byte) group.ports[picker.take()];
        }
    }
}
