package dev.heddle.plan.multicast;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.HopMatrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A group's members in one connected piece of the fabric, gathered by switch. */
record Members(List<OnSwitch> switches) {
    /** @param ports the members, as ascending destinations */
    record OnSwitch(int sw, int[] ports, int adapters) {
        /** The hops from the switch to its farthest member. */
        int reach() {
            return adapters > 0 ? 1 : 0;
        }
    }

    /** Sorts the members that hang on a switch that forwards the MLID into their pieces. */
    static List<Members> of(TreeRequest request, Terrain terrain) {
        Destinations destinations = terrain.destinations();
        int[] ports = Stream.concat(
                        request.receivers().stream(),
                        request.sendOnly().stream()
                                .filter((Guid port) -> !request.receivers().contains(port)))
                .mapToInt(destinations::indexOf)
                .filter(port ->
                        port != Destinations.NONE && terrain.forwards(destinations.switchOf(port), request.mlid()))
                .sorted()
                .toArray();
        HopMatrix hops = terrain.hops(request.mlid());
        List<Members> pieces = new ArrayList<>();
        int end = 0;
        for (int first = 0; first < ports.length; first = end) {
            int sw = destinations.switchOf(ports[first]);
            while (end < ports.length && ports[end] < destinations.end(sw)) {
                end++;
            }
            int adapters = end - first - (destinations.isSwitch(ports[first]) ? 1 : 0);
            pieceOf(sw, pieces, hops).switches().add(new OnSwitch(sw, Arrays.copyOfRange(ports, first, end), adapters));
        }
        return pieces;
    }

    private static Members pieceOf(int sw, List<Members> pieces, HopMatrix hops) {
        for (Members piece : pieces) {
            if (hops.connected(piece.anySwitch(), sw)) {
                return piece;
            }
        }
        Members piece = new Members(new ArrayList<>());
        pieces.add(piece);
        return piece;
    }

    int anySwitch() {
        return switches.get(0).sw();
    }
}
