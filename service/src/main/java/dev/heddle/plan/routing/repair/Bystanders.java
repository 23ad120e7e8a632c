package dev.heddle.plan.routing.repair;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.routing.completion.RouteCompleter;
import java.util.BitSet;

/**
 * Earlier routes that are brought back for the sake of some cables differ from those in force in other places too, for
 * the sake of other changes. This undoes each difference that has nothing to do with those cables.
 *
 * @param tables the earlier routes, made complete; they change as entries are put back
 * @param inForce may have gaps
 * @param returned the channels for whose sake routes move
 */
record Bystanders(UnicastTables tables, UnicastTables inForce, BitSet returned) {
    void putBack(RouteCompleter.PartialRouting routing) {
        BitSet columns = new BitSet();
        for (int sw = 0; sw < tables.graph().switchCount(); sw++) {
            for (int at = tables.nextDifference(inForce, sw, 0);
                    at >= 0;
                    at = tables.nextDifference(inForce, sw, at + 1)) {
                columns.set(at);
            }
        }
        columns.stream().forEach(destination -> putBack(destination, routing));
    }

    /** An entry may have to wait for those after it, so the column is gone through until nothing changes. */
    private void putBack(int destination, RouteCompleter.PartialRouting routing) {
        BitSet open = new BitSet();
        for (int sw = 0; sw < tables.graph().switchCount(); sw++) {
            if (tables.port(sw, destination) != inForce.port(sw, destination)
                    && inForce.channel(sw, destination) != NONE
                    && !tables.crosses(sw, destination, returned)) {
                open.set(sw);
            }
        }
        for (int before = Integer.MAX_VALUE; open.cardinality() < before; ) {
            before = open.cardinality();
            for (int sw = open.nextSetBit(0); sw >= 0; sw = open.nextSetBit(sw + 1)) {
                int channel = inForce.channel(sw, destination);
                if (tables.arrivesWithout(sw, channel, destination) && routing.reroute(destination, channel)) {
                    open.clear(sw);
                }
            }
        }
    }
}
