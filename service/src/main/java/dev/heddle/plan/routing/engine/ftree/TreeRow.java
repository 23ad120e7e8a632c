package dev.heddle.plan.routing.engine.ftree;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Fills one switch's table. Of the ports that are allowed for a destination, it takes one to the next switch of the
 * main path, or else into that switch's plane. Destinations that a missing or full cable turns away fill up the
 * emptiest ports.
 */
final class TreeRow {
    /** An uplink is full at this multiple of its even share, as when it is the last of several parallel cables. */
    private static final double FULL = 1.15;

    /** What each port adds to a bundle. No switch has as many ports. */
    private static final int ONE_PORT = 256;

    private record Strays(int[] ports, int[] destinations) {}

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Planes planes;
    private final MainPaths paths;
    private final int[] heights;
    private final int sw;
    private final MainPaths.Level here;
    private final int seat;
    private final int plane;
    private final boolean isLeaf;
    private final byte[] row;
    private final int[] load = new int[Node.MAX_PORTS + 1];

    /** The ports of the choice at hand. Those that lead to one switch or into one plane are consecutive: a bundle. */
    private int[] ports = {};

    /** By switch and by plane, its bundle: the place of the first port, and above that how many there are. 0 for none. */
    private final char[] toSwitch;

    private final char[] toPlane;

    /** The level that the choice at hand leads to. */
    private MainPaths.Level next;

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
        next = here;
        seat = planes.seat(sw);
        plane = planes.of(sw);
        isLeaf = !hasLowerNeighbour();
        row = UnicastTables.localRow(destinations, sw);
        toSwitch = new char[graph.switchCount() + 1];
        toPlane = new char[planes.count() + 1];
        int passing = isLeaf ? paths.count() : here.inPlane()[plane];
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
        for (Strays group : turnedAway) {
            place(group);
        }
        return row;
    }

    private void fillWith(int port, int[] targets) {
        for (int target : targets) {
            Arrays.fill(row, destinations.ofSwitch(target), destinations.end(target), (byte) port);
        }
    }

    private Strays guide(int[] channels, int[] targets) {
        ports = new int[channels.length];
        for (int i = 0; i < ports.length; i++) {
            ports[i] = graph.port(channels[i]);
            extend(toSwitch, graph.target(channels[i]), i);
            extend(toPlane, planes.of(graph.target(channels[i])), i);
        }
        boolean upwards = heights[graph.target(channels[0])] > heights[sw];
        next = paths.at(heights[sw] + (upwards ? 1 : -1));
        limit = upwards ? uplinkLimit : Integer.MAX_VALUE;
        strayCount = 0;
        for (int target : targets) {
            guideTo(target);
        }
        for (int channel : channels) {
            toSwitch[graph.target(channel)] = 0;
            toPlane[planes.of(graph.target(channel))] = 0;
        }
        return new Strays(ports, Arrays.copyOf(strays, strayCount));
    }

    private static void extend(char[] bundles, int key, int place) {
        bundles[key] = (char) ((bundles[key] == 0 ? place : bundles[key]) + ONE_PORT);
    }

    private void guideTo(int target) {
        int turn = (target + seat) % ports.length;
        int first = destinations.ofSwitch(target);
        int end = destinations.end(target);
        row[first] = (byte) ports[turn];
        if (isLeaf) {
            guideAll(first + 1, end);
        } else {
            guideOwnPlane(first + 1, end, turn);
        }
    }

    private void guideAll(int first, int end) {
        int[] via = next.via();
        for (int destination = first; destination < end; destination++) {
            guideBusy(destination, via[destination]);
        }
    }

    private void guideOwnPlane(int first, int end, int firstTurn) {
        int[] via = next.via();
        int[] planeHere = here.plane();
        int[] all = ports;
        int turn = firstTurn;
        for (int destination = first; destination < end; destination++) {
            if (planeHere[destination] == plane) {
                guideBusy(destination, via[destination]);
            } else {
                // Little of this destination's traffic comes here, so it must not count as load.
                int bundle = toSwitch[via[destination]];
                turn = turn + 1 == all.length ? 0 : turn + 1;
                row[destination] = (byte) (bundle == 0 ? all[turn] : pick(bundle, destination));
            }
        }
    }

    private void guideBusy(int destination, int via) {
        int bundle = toSwitch[via] != 0 ? toSwitch[via] : toPlane[next.plane()[destination]];
        int port = bundle / ONE_PORT == 1 ? ports[bundle - ONE_PORT] : amongSeveral(bundle, destination, via);
        if (port != 0 && load[port] < limit) {
            row[destination] = (byte) port;
            load[port]++;
        } else {
            turnAway(destination);
        }
    }

    /** Returns 0 if no port leads towards the main path. */
    private int amongSeveral(int bundle, int destination, int via) {
        if (bundle == 0) {
            return via == graph.switchCount() ? ports[(next.ordinal()[destination] + seat) % ports.length] : 0;
        }
        if (here.via()[destination] == sw) {
            int main = graph.port(here.down()[destination]);
            for (int i = 0; i < bundle / ONE_PORT; i++) {
                if (ports[bundle % ONE_PORT + i] == main) {
                    return main;
                }
            }
        }
        return pick(bundle, destination);
    }

    private int pick(int bundle, int destination) {
        return ports[bundle % ONE_PORT + next.ordinal()[destination] % (bundle / ONE_PORT)];
    }

    private void turnAway(int destination) {
        strays = strayCount < strays.length ? strays : Arrays.copyOf(strays, 2 * strayCount);
        strays[strayCount++] = destination;
    }

    private void place(Strays group) {
        LeastLoaded picker = new LeastLoaded(group.ports, load);
        picker.skip(seat);
        for (int destination : group.destinations) {
            row[destination] = (byte) group.ports[picker.take()];
        }
    }
}
