package dev.heddle.plan.multicast;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.plan.routing.usage.UsedTurns;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tree of every MLID and the table of every switch. What did not change is the same object as in the last plan. */
public final class MulticastPlan {
    public static final MulticastPlan EMPTY = new MulticastPlan(new TreeMap<>(), Map.of(), null);

    /**
     * What the planner worked out about the routing, kept so that a join need not look at the routes again.
     *
     * @param usedTurns absent on several VLs; with them, a repair looks only at the routes that it moved
     */
    record RoutingIndex(
            MulticastTopology multicastTopology,
            RootMeasure measure,
            TurnLedger ledger,
            UsedTurns usedTurns) {}

    private final SortedMap<Lid, PlannedTree> planted;
    private final Map<Guid, MulticastTable> tables;
    private final @Nullable RoutingIndex routingIndex;

    MulticastPlan(
            SortedMap<Lid, PlannedTree> planted,
            Map<Guid, MulticastTable> tables,
            @Nullable RoutingIndex routingIndex) {
        this.planted = planted;
        this.tables = Collections.unmodifiableMap(tables);
        this.routingIndex = routingIndex;
    }

    public Optional<GroupTree> tree(Lid mlid) {
        return Optional.ofNullable(planted.get(mlid)).map(PlannedTree::tree);
    }

    /** By MLID. */
    public List<GroupTree> trees() {
        return planted.values().stream().map(PlannedTree::tree).toList();
    }

    /** What was asked for, with one request for each MLID. */
    public List<TreeRequest> requests() {
        return planted.values().stream().map(PlannedTree::request).toList();
    }

    /** The trees as the verifier takes them. */
    public List<MulticastTree> forwarding() {
        return planted.values().stream().map(entry -> entry.tree().forwarding()).toList();
    }

    public MulticastTable table(Guid switchGuid) {
        return tables.getOrDefault(switchGuid, MulticastTable.EMPTY);
    }

    /** By node GUID, for the switches that forward any MLID. */
    public Map<Guid, MulticastTable> tables() {
        return tables;
    }

    SortedMap<Lid, PlannedTree> planted() {
        return planted;
    }

    @Nullable
    RoutingIndex routingIndex() {
        return routingIndex;
    }
}
