package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sound means that every connected pair of end ports is reachable, with no forwarding loop and no credit loop on any
 * VL, multicast included. A path counts on its own SL and on that of its reverse, since a connection uses one SL both
 * ways.
 */
public final class Verifier {
    private Verifier() {}

    /** The full verdict on a routing, before any multicast group has a tree. */
    public static Verdict verify(UnicastTables tables, VlAssignment vls, SpanningTree floodTree) {
        return prove(tables, vls, floodTree, Scope.ALL_PORTS).verdict();
    }

    /** The verdict on unicast tables alone. */
    public static Verdict verify(UnicastTables tables, VlAssignment vls, Scope scope) {
        return prove(tables, vls, null, scope).verdict();
    }

    /** A verdict that multicast trees can then be added to: see {@link Proof#withTrees}. */
    public static Proof prove(UnicastTables tables, VlAssignment vls, @Nullable SpanningTree floodTree, Scope scope) {
        return prove(tables, vls, floodTree, scope, 0);
    }

    /** @param qosBit each path counts with this bit in its SL too */
    static Proof prove(
            UnicastTables tables, VlAssignment vls, @Nullable SpanningTree floodTree, Scope scope, int qosBit) {
        ConnectedComponents components = new ConnectedComponents(tables.graph());
        Dependencies dependencies = new Dependencies(tables.graph(), vls.count());
        VlUse vlUse = new VlUse(tables.destinations(), vls);
        BitSet suspects = new BitSet();
        boolean everyEntryIsUsed = scope == Scope.ALL_PORTS && vls.map().equals(VlAssignment.SINGLE.map());
        if (everyEntryIsUsed) {
            suspects = RowScan.markTurns(tables, components, dependencies);
        } else {
            PathScan.markTurns(tables, scope, components, vlUse, dependencies, qosBit);
        }
        int vlsUsed = vlUse.vlsUsed();
        TreeCheck trees = new TreeCheck(tables.destinations(), vlUse);
        TreeCheck.Result flood = floodTree == null ? TreeCheck.Result.EMPTY : trees.check(floodTree, components);
        flood.addTo(dependencies);
        Cycles cycles = Cycles.in(dependencies);
        // A forwarding loop is a cycle of channels too, so without a cycle only entries that lead nowhere are suspect.
        if (!everyEntryIsUsed || cycles.count() > 0) {
            suspects.set(0, tables.destinations().count());
        }
        Reachability reachability = Reachability.of(tables, scope, components, suspects);
        return new Proof(
                new Proof.Unicast(
                        tables,
                        vls,
                        floodTree,
                        scope,
                        reachability,
                        vlUse.missing(),
                        vlsUsed,
                        flood,
                        dependencies,
                        cycles),
                trees);
    }

    /** For tables that were read from a fabric that runs several VLs: the outcome is unsound or unknown. */
    public static Verdict verifyWithUnknownVls(UnicastTables tables, Scope scope) {
        BitSet all = new BitSet();
        all.set(0, tables.destinations().count());
        return unsoundOrUnknown(Reachability.of(tables, scope, new ConnectedComponents(tables.graph()), all), scope);
    }

    /** The same with multicast trees, whose shape does not depend on VLs. */
    public static Verdict verifyWithUnknownVls(UnicastTables tables, Scope scope, Collection<MulticastTree> trees) {
        Verdict unicast = verifyWithUnknownVls(tables, scope);
        TreeCheck check = new TreeCheck(tables.destinations(), new VlUse(tables.destinations(), VlAssignment.SINGLE));
        List<Finding.BrokenTree> broken = trees.stream()
                .flatMap(tree -> check.check(tree).faults().stream().limit(1))
                .toList();
        Verdict.Totals totals = unicast.totals();
        return new Verdict(
                broken.isEmpty() ? unicast.outcome() : Verdict.Outcome.UNSOUND,
                scope,
                new Verdict.Totals(
                        totals.pairs(), totals.unreachablePairs(), totals.forwardingLoops(), 0, 0, broken.size(), 0),
                Stream.concat(unicast.findings().stream(), broken.stream().limit(Verdict.FINDINGS_PER_KIND))
                        .toList());
    }

    /**
     * For hosts beside adaptive switches: unsound if a path fails before it meets one, and otherwise unknown.
     *
     * @param masters the nodes on which a master runs, since hosts need their paths to such a switch too
     */
    public static Verdict verifyBeforeAdaptive(
            UnicastTables tables, Collection<Guid> masters, Collection<Guid> adaptive) {
        SwitchGraph graph = tables.graph();
        return unsoundOrUnknown(
                Reachability.beforeAdaptive(tables, switches(graph, masters), switches(graph, adaptive)),
                Scope.ADAPTERS);
    }

    private static BitSet switches(SwitchGraph graph, Collection<Guid> nodes) {
        BitSet switches = new BitSet();
        nodes.stream()
                .mapToInt(graph::indexOf)
                .filter(sw -> sw != SwitchGraph.NONE)
                .forEach(switches::set);
        return switches;
    }

    private static Verdict unsoundOrUnknown(Reachability found, Scope scope) {
        return new Verdict(
                found.unreachablePairs() > 0 ? Verdict.Outcome.UNSOUND : Verdict.Outcome.UNKNOWN,
                scope,
                new Verdict.Totals(found.pairs(), found.unreachablePairs(), found.forwardingLoops(), 0, 0, 0, 0),
                found.findings());
    }
}
