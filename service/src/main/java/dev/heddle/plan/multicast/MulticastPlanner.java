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
        RoutingIndex reusable =
                before != null && before.multicastTopology().routing().equals(routing) ? before : null;
        RoutingIndex routingIndex = reusable != null
                ? new RoutingIndex(
                        reusable.multicastTopology(), measure, reusable.ledger().fork(), reusable.usedTurns())
                : survey(routing, hops, measure, before == null ? null : before.usedTurns());
        TreeSetBuilder treeSet = new TreeSetBuilder(routingIndex);
        boolean sameMeasure = before != null && before.measure() == measure;

        // Trees that can stay claim their turns first, so that no new tree displaces them.
        SortedMap<Lid, PlannedTree> planted = new TreeMap<>();
        previous.planted().forEach((mlid, former) -> {
            boolean wanted = sameMeasure && former.request().equals(requests.get(mlid));
            if (reusable != null) {
                treeSet.count(former);
                if (wanted) {
                    planted.put(mlid, former);
                } else {
                    treeSet.fell(former);
                }
            } else if (wanted) {
                treeSet.transplant(former).ifPresent(tree -> planted.put(mlid, tree));
            }
        });
        requests.forEach((mlid, request) -> planted.computeIfAbsent(
                mlid, key -> treeSet.plant(request, previous.planted().get(mlid))));
        return new MulticastPlan(planted, tables(previous, planted), routingIndex);
    }

    private static RoutingIndex survey(
            Routing routing, HopMatrix hops, RootMeasure measure, @Nullable UsedTurns former) {
        UsedTurns turns = former == null
                ? UsedTurns.of(routing.tables(), routing.vls())
                : former.after(routing.tables(), routing.vls());
        TurnLedger ledger = new TurnLedger(turns.toGraphWith(routing.floodTree()));
        return new RoutingIndex(new MulticastTopology(routing, hops), measure, ledger, turns);
    }

    private static Map<Guid, MulticastTable> tables(MulticastPlan previous, SortedMap<Lid, PlannedTree> planted) {
        Map<Guid, SortedMap<Lid, PortSet>> changed = new HashMap<>();
        Changes changes = (sw, mlid, ports) -> changed.computeIfAbsent(
                        sw, key -> new TreeMap<>(previous.table(sw).entries()))
                .put(mlid, ports);
        previous.planted().forEach((mlid, former) -> {
            if (!planted.containsKey(mlid)) {
                compare(mlid, portsOf(former), Map.of(), changes);
            }
        });
        planted.forEach((mlid, tree) -> {
            PlannedTree former = previous.planted().get(mlid);
            if (!tree.equals(former)) {
                compare(mlid, former == null ? Map.of() : portsOf(former), portsOf(tree), changes);
            }
        });
        Map<Guid, MulticastTable> tables = new HashMap<>(previous.tables());
        changed.forEach((sw, entries) -> tables.put(sw, new MulticastTable(entries)));
        tables.values().removeIf(table -> table.entries().isEmpty());
        return tables;
    }

    private static Map<Guid, PortSet> portsOf(PlannedTree planted) {
        return planted.tree().forwarding().ports();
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
