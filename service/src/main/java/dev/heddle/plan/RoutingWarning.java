package dev.heddle.plan;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import dev.heddle.plan.routing.engine.updown.DownUpEngine;
import dev.heddle.plan.routing.engine.updown.UpDownEngine;
import dev.heddle.plan.routing.repair.Adoption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that an operator's list asks of routing, and that the routes do not show.
 *
 * @param setting the name of the list's setting
 * @param absent all of its GUIDs or ports that are not in the fabric; the detail names only the first
 */
public record RoutingWarning(Kind kind, String setting, String detail, List<String> absent) {
    public static final String ROOTS = "root-guid-file";

    private static final String ORDER = "guid-routing-order-file";
    private static final String IGNORED = "port-prof-ignore-file";
    private static final String WEIGHTS = "hop-weights-file";
    private static final Set<String> DEALING_ENGINES = Set.of(MinHopEngine.NAME, UpDownEngine.NAME, DownUpEngine.NAME);
    private static final int MAX_NAMED = 20;

    public enum Kind {
        /** A list names what is not in the fabric. */
        LISTED_GUID_NOT_FOUND,
        /** The routes do not follow a list. */
        ROUTING_OPTION_UNUSED,
        /** The routes were taken over as they were, so a list has had no say. That needs no mending. */
        ROUTING_OPTION_PENDING
    }

    /**
     * @param topology with the links that routing avoids
     * @param routes absent if this manager has made none
     */
    public static List<RoutingWarning> of(EngineOptions options, Topology topology, @Nullable RoutePlan routes) {
        List<RoutingWarning> warnings = new ArrayList<>();
        if (topology.nodes().isEmpty()) {
            return warnings;
        }
        PortPreferences preferences = options.preferences();
        addAbsent(warnings, ROOTS, absentGuids(options.roots(), topology));
        addAbsent(warnings, "cn-guid-file", absentGuids(options.computeNodes(), topology));
        addAbsent(warnings, "io-guid-file", absentGuids(options.ioNodes(), topology));
        addAbsent(warnings, ORDER, absentGuids(preferences.order(), topology));
        addAbsent(warnings, IGNORED, absentPorts(preferences.ignored(), topology));
        addAbsent(warnings, WEIGHTS, absentPorts(preferences.weights().keySet(), topology));
        if (routes != null) {
            addUnused(warnings, routes);
        }
        return warnings;
    }

    private static Stream<String> absentGuids(List<Guid> guids, Topology topology) {
        return guids.stream()
                .filter(guid ->
                        topology.node(guid).isEmpty() && topology.endPort(guid).isEmpty())
                .map(Guid::toString);
    }

    private static Stream<String> absentPorts(Collection<PortId> ports, Topology topology) {
        return ports.stream()
                .filter(port -> PortPreferences.find(topology, port).isEmpty())
                .map(port -> port.number() == 0 ? port.node().toString() : port.toString());
    }

    private static void addAbsent(List<RoutingWarning> warnings, String setting, Stream<String> entries) {
        List<String> absent = entries.toList();
        if (!absent.isEmpty()) {
            int more = absent.size() - MAX_NAMED;
            String detail = (setting.equals(ROOTS) ? "the list of roots" : setting) + " names "
                    + String.join(", ", absent.subList(0, Math.min(MAX_NAMED, absent.size())))
                    + (more > 0 ? " and " + more + " more" : "") + ", which " + (absent.size() == 1 ? "is" : "are")
                    + " not in the fabric";
            warnings.add(new RoutingWarning(Kind.LISTED_GUID_NOT_FOUND, setting, detail, absent));
        }
    }

    private static void addUnused(List<RoutingWarning> warnings, RoutePlan routes) {
        PortPreferences preferences = routes.policy().options().preferences();
        if (!preferences.order().isEmpty() && !DEALING_ENGINES.contains(routes.engine())) {
            warnings.add(unused(ORDER, routes, "only minhop, updn and dnup follow it"));
        }
        if (!preferences.ignored().isEmpty() && !DEALING_ENGINES.contains(routes.engine())) {
            warnings.add(unused(IGNORED, routes, "only minhop, updn and dnup follow it"));
        }
        if (!preferences.weights().isEmpty() && !routes.engine().equals(MinHopEngine.NAME)) {
            warnings.add(unused(WEIGHTS, routes, "only minhop follows it"));
        }
    }

    private static RoutingWarning unused(String setting, RoutePlan routes, String reason) {
        return routes.engine().equals(Adoption.ENGINE)
                ? new RoutingWarning(
                        Kind.ROUTING_OPTION_PENDING,
                        setting,
                        "the routes were taken over as they were, so " + setting + " waits for a REROUTE; " + reason,
                        List.of())
                : new RoutingWarning(
                        Kind.ROUTING_OPTION_UNUSED,
                        setting,
                        setting + " has no effect on the routes of " + routes.engine() + ": " + reason,
                        List.of());
    }
}
