package dev.heddle.plan;

import dev.heddle.ib.Guid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.plan.job.JobNotes;
import dev.heddle.plan.multicast.MulticastPlan;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.verify.FinalTables;
import dev.heddle.verify.MftTrees;
import dev.heddle.verify.Proof;
import dev.heddle.verify.Verdict;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The addresses, routes and trees that a fabric should have, proved together.
 *
 * @param routes the engine's, on which those of jobs lie
 * @param mftTrees what the verifier read from the MFTs, kept so that a join need not read them all again
 * @param proof covers the routes and the MFTs
 */
public record Plan(
        LidMap lids,
        RoutePlan routes,
        JobPlan jobs,
        Function<Guid, LinearTable> lfts,
        MulticastPlan multicast,
        MftTrees mftTrees,
        Proof proof) {

    /** The final routes, with those of jobs. */
    public Routing routing() {
        return jobs.routes().routing();
    }

    /** The engines that were tried first, and then jobs' routes if those were left out. */
    public List<Refusal> refusals() {
        return Stream.concat(routes.refusals().stream(), Stream.ofNullable(jobs.refusal()))
                .toList();
    }

    /** What the next master needs to keep these routes. It reads every entry. */
    public RouteNotes notes() {
        return RouteNotes.of(routes.routing()).withJobs(JobNotes.of(jobs.routes()));
    }

    public HopMatrix hops() {
        return routes.hops();
    }

    public Verdict verdict() {
        return proof.verdict();
    }

    /**
     * The verdict on the LFTs, MFTs and SL2VL tables as they will be written. Ports that the fabric lacks are taken to
     * map SLs as the routing asks.
     */
    public Verdict verifyFinal(Fabric fabric, QosPlan qos) {
        // Routes on one VL are sound under whatever mapping the ports are left with.
        boolean unjudged = routing().vls().isSingle() && !qos.writesTables();
        Fabric mapped = unjudged ? Fabric.EMPTY : fabric;
        return new FinalTables(lids, lfts, port -> qos.vlsOnceUp(mapped, port)).verify(proof, qos.qosBit());
    }

    /** The linear table intended for a switch. */
    public LinearTable lft(Guid sw) {
        return lfts.apply(sw);
    }

    public MulticastTable mft(Guid sw) {
        return multicast.table(sw);
    }
}
