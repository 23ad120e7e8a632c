package dev.heddle.plan;

import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.BadLinks.Reprieve;
import dev.heddle.plan.routing.Tiers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Takes bad links out of a topology, worst first, as far as the caps allow and all switches stay connected. */
final class BadLinkChoice {
    /** So that 0.29 of 100 is 29. */
    private static final double ROUNDING = 1e-9;

    private final BadLinks policy;
    private final SwitchGraph graph;
    private final int[] tiers;
    private final int[] uplinksHeld;

    /** The components that the good links make. */
    private final DisjointSets good;

    /** The channels of the bad links that are still in use, worst first. */
    private final Set<Integer> inUse = new LinkedHashSet<>();

    private int held;

    private BadLinkChoice(BadLinks policy, Topology topology) {
        this.policy = policy;
        graph = SwitchGraph.of(topology);
        tiers = Tiers.from(
                graph,
                IntStream.range(0, graph.switchCount()).filter(this::hasHost).toArray());
        uplinksHeld = new int[graph.switchCount()];
        for (Link link : policy.worstFirst()) {
            int sw = graph.indexOf(link.a().node());
            int channel =
                    sw == SwitchGraph.NONE ? sw : graph.channel(sw, link.a().number());
            if (channel != SwitchGraph.NONE && graph.link(channel).equals(link)) {
                inUse.add(channel);
            }
        }
        good = new DisjointSets(graph.switchCount());
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            if (!inUse.contains(channel) && !inUse.contains(graph.reverse(channel))) {
                good.join(graph.source(channel), graph.target(channel));
            }
        }
    }

    /** Those of the topology's bad links that stay in use. */
    static Map<Link, Reprieve> reprieves(BadLinks policy, Topology topology) {
        return policy.worstFirst().isEmpty() ? Map.of() : new BadLinkChoice(policy, topology).decide();
    }

    private Map<Link, Reprieve> decide() {
        Map<Link, Reprieve> reprieves = new HashMap<>();
        for (int channel : List.copyOf(inUse)) {
            capOn(channel)
                    .or(() -> isOnlyWay(channel) ? Optional.of(new Reprieve.OnlyWay()) : Optional.empty())
                    .ifPresentOrElse(reprieve -> reprieves.put(graph.link(channel), reprieve), () -> hold(channel));
        }
        return reprieves;
    }

    private Optional<Reprieve> capOn(int channel) {
        int links = graph.channelCount() / 2;
        // A share of a small fabric is less than one link.
        int allowed = Math.max(share(policy.maxFabricShare(), links), policy.maxFabricShare() > 0 ? 1 : 0);
        if (held >= allowed) {
            return Optional.of(new Reprieve.FabricCap(allowed, links));
        }
        return upwardChannels(channel)
                .map(graph::source)
                .filter(sw -> uplinksHeld[sw] >= allowedUplinks(sw))
                .<Reprieve>mapToObj(
                        sw -> new Reprieve.UplinkCap(graph.node(sw).guid(), allowedUplinks(sw), uplinks(sw)))
                .findFirst();
    }

    private boolean isOnlyWay(int channel) {
        int near = good.root(graph.source(channel));
        int far = good.root(graph.target(channel));
        if (near == far) {
            return false;
        }
        DisjointSets without = new DisjointSets(graph.switchCount());
        for (int other : inUse) {
            if (other != channel) {
                without.join(good.root(graph.source(other)), good.root(graph.target(other)));
            }
        }
        return without.root(near) != without.root(far);
    }

    private void hold(int channel) {
        inUse.remove(channel);
        held++;
        upwardChannels(channel).forEach(upward -> uplinksHeld[graph.source(upward)]++);
    }

    private IntStream upwardChannels(int channel) {
        return IntStream.of(channel, graph.reverse(channel)).filter(this::isUplink);
    }

    /** One that leads no nearer to the hosts. Between equals, as in a torus, it is an uplink of both. */
    private boolean isUplink(int channel) {
        return tiers[graph.target(channel)] >= tiers[graph.source(channel)];
    }

    private int uplinks(int sw) {
        return (int) IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                .filter(this::isUplink)
                .count();
    }

    private int allowedUplinks(int sw) {
        return share(policy.maxUplinkShare(), uplinks(sw));
    }

    private boolean hasHost(int sw) {
        return graph.node(sw).ports().stream()
                .flatMap(port -> Stream.ofNullable(port.peer()))
                .flatMap(peer -> graph.topology().node(peer.node()).stream())
                .anyMatch(Node::isHost);
    }

    private static int share(double share, int whole) {
        return (int) (share * whole + ROUNDING);
    }
}
