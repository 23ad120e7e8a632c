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
     * @param usedTurns kept so that the plan after a repair reads only the routes that moved
     */
    record RoutingIndex(MulticastTopology topology, RootMeasure measure, TurnLedger ledger, UsedTurns usedTurns) {}

    private final SortedMap<Lid, PlannedTree> planned;
    private final Map<Guid, MulticastTable> tables;
    private final @Nullable RoutingIndex routingIndex;

    MulticastPlan(
            SortedMap<Lid, PlannedTree> planned,
            Map<Guid, MulticastTable> tables,
            @Nullable RoutingIndex routingIndex) {
        this.planned = planned;
        this.tables = Collections.unmodifiableMap(tables);
        this.routingIndex = routingIndex;
    }

    public Optional<GroupTree> tree(Lid mlid) {
        return Optional.ofNullable(planned.get(mlid)).map(PlannedTree::tree);
    }

    /** The trees, in the order of their MLIDs. */
    public List<GroupTree> trees() {
        return planned.values().stream().map(PlannedTree::tree).toList();
    }

    /** The trees as the verifier takes them. */
    public List<MulticastTree> forwarding() {
        return planned.values().stream().map(entry -> entry.tree().forwarding()).toList();
    }

    public MulticastTable table(Guid switchGuid) {
        return tables.getOrDefault(switchGuid, MulticastTable.EMPTY);
    }

    /** By node GUID, for the switches that forward any MLID. */
    public Map<Guid, MulticastTable> tables() {
        return tables;
    }

    SortedMap<Lid, PlannedTree> planned() {
        return planned;
    }

    @Nullable
    RoutingIndex routingIndex() {
        return routingIndex;
    }
}
