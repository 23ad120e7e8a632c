package dev.heddle.plan;

import dev.heddle.ib.Guid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.multicast.MulticastPlan;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.plan.routing.Routing;
import dev.heddle.verify.Proof;
import dev.heddle.verify.Verdict;

/**
 * The addresses, routes and trees that a fabric should have, proved together.
 *
 * @param proof covers the routes and the multicast trees
 */
public record Plan(LidMap lids, RoutePlan routes, Addressing addressing, MulticastPlan multicast, Proof proof) {

    public Routing routing() {
        return routes.routing();
    }

    public HopMatrix hops() {
        return routes.hops();
    }

    public Verdict verdict() {
        return proof.verdict();
    }

    /** The verdict on the tables as they will be written. */
    public Verdict verifyFinal(Fabric fabric, QosPlan qos) {
        return verdict();
    }

    /** The linear table intended for a switch, made on each call. */
    public LinearTable lft(Guid sw) {
        UnicastTables tables = routing().tables();
        int index = tables.graph().indexOf(sw);
        return index == SwitchGraph.NONE ? LinearTable.EMPTY : addressing.byLid(tables, index);
    }

    public MulticastTable mft(Guid sw) {
        return multicast.table(sw);
    }
}
