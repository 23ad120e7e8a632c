package dev.heddle.plan.multicast;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.HopMatrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A group's members in one connected component of the fabric, gathered by switch. */
record TreeMembers(List<OnSwitch> switches) {
    /** @param ports the members, as ascending destinations */
    record OnSwitch(int sw, int[] ports, int adapters) {
        /** The hops from the switch to its farthest member. */
        int reach() {
            return adapters > 0 ? 1 : 0;
        }
    }

    /** Sorts the members that hang on a switch that forwards the MLID into their components. */
    static List<TreeMembers> of(TreeRequest request, MulticastTopology topology) {
        Destinations destinations = topology.destinations();
        int[] ports = Stream.concat(
                        request.receivers().stream(),
                        request.sendOnly().stream()
                                .filter((Guid port) -> !request.receivers().contains(port)))
                .mapToInt(destinations::indexOf)
                .filter(port ->
                        port != Destinations.NONE && topology.forwards(destinations.switchOf(port), request.mlid()))
                .sorted()
                .toArray();
        HopMatrix hops = topology.hops(request.mlid());
        List<TreeMembers> components = new ArrayList<>();
        int end = 0;
        for (int first = 0; first < ports.length; first = end) {
            int sw = destinations.switchOf(ports[first]);
            while (end < ports.length && ports[end] < destinations.end(sw)) {
                end++;
            }
            int adapters = end - first - (destinations.isSwitch(ports[first]) ? 1 : 0);
            componentOf(sw, components, hops)
                    .switches()
                    .add(new OnSwitch(sw, Arrays.copyOfRange(ports, first, end), adapters));
        }
        return components;
    }

    private static TreeMembers componentOf(int sw, List<TreeMembers> components, HopMatrix hops) {
        for (TreeMembers component : components) {
            if (hops.connected(component.anySwitch(), sw)) {
                return component;
            }
        }
        TreeMembers component = new TreeMembers(new ArrayList<>());
        components.add(component);
        return component;
    }

    int anySwitch() {
        return switches.get(0).sw();
    }
}
