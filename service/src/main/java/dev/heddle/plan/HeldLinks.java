package dev.heddle.plan;

import static java.util.stream.Collectors.toSet;

import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.drain.Detour;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.drain.UnusedLinks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The links that routing leaves out. Unreliable links go first, then drained ones, and then those that count errors,
 * each as far as the rest can do without them.
 *
 * @param usable what is left
 * @param reprieves the bad links that stay in it
 */
public record HeldLinks(Topology usable, Map<Link, BadLinks.Reprieve> reprieves) {

    public static HeldLinks of(Topology topology, SubnetPolicy.Links links) {
        Topology inService = inService(topology, links);
        Map<Link, BadLinks.Reprieve> reprieves = BadLinkChoice.reprieves(links.bad(), inService);
        Set<Link> bad = links.bad().worstFirst().stream()
                .filter(link -> inService.has(link) && inService.joinsSwitches(link) && !reprieves.containsKey(link))
                .collect(toSet());
        return new HeldLinks(inService.without(bad, Set.of()), reprieves);
    }

    /** A forced drain does not yield, so where it would cut hosts off, the unreliable links do. */
    private static Topology inService(Topology topology, SubnetPolicy.Links links) {
        Topology usual = undrained(steady(topology, links), links);
        if (links.unreliable().isEmpty() || links.drains().stream().noneMatch(Drain::forced)) {
            return usual;
        }
        Topology drainsFirst = steady(undrained(topology, links), links);
        return components(drainsFirst) < components(usual) ? drainsFirst : usual;
    }

    private static Topology steady(Topology topology, SubnetPolicy.Links links) {
        return topology.without(among(links.unreliable(), topology), Set.of());
    }

    private static Topology undrained(Topology topology, SubnetPolicy.Links links) {
        return topology.without(Detour.avoidedLinks(topology, drains(links, topology)), Set.of());
    }

    private static int components(Topology topology) {
        SwitchGraph graph = SwitchGraph.of(topology);
        DisjointSets sets = new DisjointSets(graph.switchCount());
        int components = graph.switchCount();
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            components -= sets.join(graph.source(channel), graph.target(channel)) ? 1 : 0;
        }
        return components;
    }

    private static List<Drain> drains(SubnetPolicy.Links links, Topology topology) {
        List<Drain> drains = new ArrayList<>(links.drains());
        UnusedLinks unused = links.unused();
        for (Link suspect : unused == null ? List.<Link>of() : unused.in(topology)) {
            drains.add(Drain.unnamed(suspect.a(), false));
        }
        return drains;
    }

    /** Leaves out as many as it takes to keep the switches connected. */
    private static Set<Link> among(Set<Link> unreliable, Topology topology) {
        if (unreliable.isEmpty()) {
            return Set.of();
        }
        SwitchGraph graph = SwitchGraph.of(topology);
        DisjointSets components = new DisjointSets(graph.switchCount());
        Set<Link> held = new TreeSet<>();
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            if (unreliable.contains(graph.link(channel))) {
                held.add(graph.link(channel));
            } else {
                components.join(graph.source(channel), graph.target(channel));
            }
        }
        held.removeIf(link -> components.join(
                graph.indexOf(link.a().node()), graph.indexOf(link.b().node())));
        return Collections.unmodifiableSet(held);
    }
}
