package dev.heddle.plan.multicast;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.plan.multicast.MulticastPlan.RoutingIndex;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.usage.UsedTurns;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Plans multicast as a pure function. Trees of the previous plan stay as they are for as long as they are valid. */
public final class MulticastPlanner {
    private MulticastPlanner() {}

    /**
     * @param routing if it is the very routing that the previous plan was made for, only the changed groups cost time
     * @param hops for the routing's switch graph
     */
    public static MulticastPlan plan(
            Routing routing,
            HopMatrix hops,
            Collection<TreeRequest> groups,
            RootMeasure measure,
            MulticastPlan previous) {
        SortedMap<Lid, TreeRequest> requests = groups.stream()
                .collect(groupingBy(TreeRequest::mlid, TreeMap::new, collectingAndThen(toList(), TreeRequest::merged)));
        RoutingIndex before = previous.routingIndex();
        RoutingIndex reusable = before != null && before.topology().routing().equals(routing) ? before : null;
        RoutingIndex routingIndex = reusable != null
                ? new RoutingIndex(
                        reusable.topology(), measure, reusable.ledger().fork(), reusable.usedTurns())
                : index(routing, hops, measure, before == null ? null : before.usedTurns());
        TreeSetBuilder treeSet = new TreeSetBuilder(routingIndex);
        boolean sameMeasure = before != null && before.measure() == measure;

        // Trees that can stay claim their turns first, so that no new tree displaces them.
        SortedMap<Lid, PlannedTree> planned = new TreeMap<>();
        previous.planned().forEach((mlid, former) -> {
            boolean wanted = sameMeasure && former.request().equals(requests.get(mlid));
            if (reusable != null) {
                treeSet.count(former);
                if (wanted) {
                    planned.put(mlid, former);
                } else {
                    treeSet.remove(former);
                }
            } else if (wanted) {
                treeSet.carryOver(former).ifPresent(tree -> planned.put(mlid, tree));
            }
        });
        requests.forEach((mlid, request) -> planned.computeIfAbsent(
                mlid, key -> treeSet.build(request, previous.planned().get(mlid))));
        return new MulticastPlan(planned, tables(previous, planned), routingIndex);
    }

    private static RoutingIndex index(
            Routing routing, HopMatrix hops, RootMeasure measure, @Nullable UsedTurns former) {
        UsedTurns turns = former == null
                ? UsedTurns.of(routing.tables(), routing.vls())
                : former.after(routing.tables(), routing.vls());
        TurnLedger ledger = new TurnLedger(turns.toGraphWith(routing.floodTree()));
        return new RoutingIndex(new MulticastTopology(routing, hops), measure, ledger, turns);
    }

    private static Map<Guid, MulticastTable> tables(MulticastPlan previous, SortedMap<Lid, PlannedTree> planned) {
        Map<Guid, SortedMap<Lid, PortSet>> changed = new HashMap<>();
        Changes changes = (sw, mlid, ports) -> changed.computeIfAbsent(
                        sw, key -> new TreeMap<>(previous.table(sw).entries()))
                .put(mlid, ports);
        previous.planned().forEach((mlid, former) -> {
            if (!planned.containsKey(mlid)) {
                compare(mlid, portsOf(former), Map.of(), changes);
            }
        });
        planned.forEach((mlid, tree) -> {
            PlannedTree former = previous.planned().get(mlid);
            if (!tree.equals(former)) {
                compare(mlid, former == null ? Map.of() : portsOf(former), portsOf(tree), changes);
            }
        });
        Map<Guid, MulticastTable> tables = new HashMap<>(previous.tables());
        changed.forEach((sw, entries) -> tables.put(sw, new MulticastTable(entries)));
        tables.values().removeIf(table -> table.entries().isEmpty());
        return tables;
    }

    private static Map<Guid, PortSet> portsOf(PlannedTree planned) {
        return planned.tree().forwarding().ports();
    }

    private static void compare(Lid mlid, Map<Guid, PortSet> before, Map<Guid, PortSet> after, Changes changes) {
        before.keySet().stream()
                .filter(sw -> !after.containsKey(sw))
                .forEach(sw -> changes.set(sw, mlid, PortSet.EMPTY));
        after.forEach((sw, ports) -> {
            if (!ports.equals(before.get(sw))) {
                changes.set(sw, mlid, ports);
            }
        });
    }

    private interface Changes {
        void set(Guid sw, Lid mlid, PortSet ports);
    }
}
