package dev.heddle.plan;

import dev.heddle.format.Place;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.engine.lash.LashEngine;
import dev.heddle.plan.routing.engine.nue.NueEngine;
import dev.heddle.plan.routing.engine.sssp.DfssspEngine;
import dev.heddle.plan.routing.engine.torus.Torus2QosEngine;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Says why hosts cannot be told the SLs of a QoS policy. A routing on several VLs needs the SL to keep paths free of
 * credit loops. A level's SL 0 never conflicts, since it leaves the choice to the routing.
 */
public final class SlConflicts {
    private static final Set<String> LAYERING_ENGINES = Set.of(LashEngine.NAME, DfssspEngine.NAME, NueEngine.NAME);
    private static final int TORUS_QOS_BIT = 8;
    private static final int VLS_FOR_TORUS_QOS = 8;

    private SlConflicts() {}

    public static Optional<String> withRouting(QosRules rules, Routing routing) {
        VlAssignment vls = routing.vls();
        return vls.isSingle() || !rules.needsSls()
                ? Optional.empty()
                : beyond(rules, routing.rationale().engine(), vls.map().qosBit());
    }

    /** What can be told without a fabric: by the first engine, as if it took all the VLs that it may, and by SL2VL. */
    public static Optional<String> withSettings(QosRules rules, RoutingPolicy routing, QosTablesByType tables) {
        String engine = routing.engines().get(0);
        int vls = routing.vlsFor(engine, VlAssignment.MAX);
        if (vls > 1 && engine.equals(Torus2QosEngine.NAME)) {
            return beyond(rules, engine, vls >= VLS_FOR_TORUS_QOS ? TORUS_QOS_BIT : 0);
        }
        if (vls > 1 && LAYERING_ENGINES.contains(engine)) {
            return beyond(rules, engine, 0);
        }
        return discarded(rules, tables.tables().get(NodeType.SWITCH), "switches")
                .or(() -> discarded(rules, tables.tables().get(NodeType.ADAPTER), "adapters"));
    }

    private static Optional<String> beyond(QosRules rules, String engine, int qosBit) {
        String free = qosBit != 0
                ? "leaves a policy only SL 0 and SL " + qosBit
                : engine.equals(Torus2QosEngine.NAME)
                        ? "has a second QoS level, SL " + TORUS_QOS_BIT + ", only on " + VLS_FOR_TORUS_QOS + " VLs"
                        : "leaves a policy only SL 0, unless max-vls is 1";
        return first(rules, sl -> (sl & ~qosBit) != 0)
                .map(level -> level + ", but " + engine + " needs the SL against credit loops, and " + free);
    }

    private static Optional<String> discarded(QosRules rules, @Nullable QosTables tables, String nodes) {
        return first(rules, sl -> tables != null && tables.slToVl().get(sl) == SlToVlTable.DROP)
                .map(level -> level + ", which the sl2vl setting of " + nodes + " maps to VL 15, and so discards");
    }

    private static Optional<String> first(QosRules rules, IntPredicate conflicts) {
        return rules.levelsInUse().stream()
                .filter(level -> conflicts.test(level.sl()))
                .findFirst()
                .map(SlConflicts::describe);
    }

    private static String describe(QosLevel level) {
        return "the QoS policy gives SL " + level.sl() + " (level " + Place.quote(level.name()) + ")";
    }
}
