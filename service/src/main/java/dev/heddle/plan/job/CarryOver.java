package dev.heddle.plan.job;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Lays the paths of earlier tables over other engine routes, as far as they still arrive and are safe. It remembers
 * the path that a flow loses, its home, since the flows of a link that returns fit together there as they did before.
 */
final class CarryOver {
    /** From a switch to a port, by their GUIDs. */
    record FlowId(long jobRevision, Guid source, Guid destination) {}

    /** @param paths by flow, the out ports of its home */
    record Homes(Map<FlowId, List<Integer>> paths) {
        static final Homes NONE = new Homes(Map.of());
    }

    /** @param hadPath by source switch, whether its flow has a path in the earlier tables */
    record Earlier(long jobRevision, IntPredicate hadPath) {}

    private record Stray(int source, long kbps, @Nullable List<Integer> home) {}

    private final FormerPaths former;
    private final SinkFlows flows;
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Homes known;
    private final boolean goHome;
    private final Map<FlowId, List<Integer>> homes = new HashMap<>();
    private final int[] path;
    private boolean anyHomeIsBack;

    /** @param goHome whether flows return to a home that has become usable again */
    CarryOver(FormerPaths former, SinkFlows flows, Destinations destinations, Homes known, boolean goHome) {
        this.former = former;
        this.flows = flows;
        this.destinations = destinations;
        this.known = known;
        this.goHome = goHome;
        graph = destinations.graph();
        path = new int[graph.switchCount()];
    }

    /**
     * Adds all flows to a sink, and lets those move that have lost their path or cross a link that has slowed.
     *
     * @param earlier by job
     */
    void carry(Sink sink, List<Earlier> earlier) {
        flows.begin(sink.destination());
        former.turnTo(sink.destination());
        // Paths that stay go first, or the strays would fix other entries in their way.
        List<Stray> strays = new ArrayList<>(0);
        for (Sink.Feed feed : sink.feeds()) {
            for (int place = 0; place < feed.size(); place++) {
                carry(feed, place, earlier.get(feed.job()), strays);
            }
        }
        for (Stray stray : strays) {
            if (stray.home != null) {
                var unused = keep(retrace(stray.source, stray.home));
            }
            flows.add(stray.source, stray.kbps);
        }
    }

    private void carry(Sink.Feed feed, int place, Earlier job, List<Stray> strays) {
        int source = feed.source(place);
        List<Integer> home = known.paths.isEmpty() ? null : known.paths.get(id(job, source));
        boolean homeIsBack = home != null && crosses(retrace(source, home), former.gained()::get);
        anyHomeIsBack |= homeIsBack;
        if (homeIsBack && goHome) {
            strays.add(new Stray(source, feed.kbps(place), home));
            return;
        }
        boolean hadPath = job.hadPath.test(source);
        int length = hadPath ? former.trace(source, path) : FormerPaths.BROKEN;
        boolean kept = keep(length);
        if (kept) {
            flows.add(source, feed.kbps(place));
        } else {
            strays.add(new Stray(source, feed.kbps(place), null));
        }
        boolean displaced = !kept || crosses(length, former::isSlowed);
        feed.movable().set(place, displaced);
        if (home != null && !homeIsBack) {
            homes.put(id(job, source), home);
        } else if (displaced && hadPath) {
            homes.put(id(job, source), former.outPorts(source));
        }
    }

    private FlowId id(Earlier job, int source) {
        return new FlowId(
                job.jobRevision,
                graph.node(source).guid(),
                destinations.endPort(flows.destination()).guid());
    }

    /** As {@link FormerPaths#trace}. */
    private int retrace(int source, List<Integer> outPorts) {
        BitSet passed = new BitSet();
        int sw = source;
        for (int hop = 0; hop < outPorts.size(); hop++) {
            int channel = graph.channel(sw, outPorts.get(hop));
            // Cables may have been moved since.
            if (channel == SwitchGraph.NONE || passed.get(sw) || sw == destinations.switchOf(flows.destination())) {
                return FormerPaths.BROKEN;
            }
            passed.set(sw);
            path[hop] = channel;
            sw = graph.target(channel);
        }
        return sw == destinations.switchOf(flows.destination()) ? outPorts.size() : FormerPaths.BROKEN;
    }

    /** A path that meets another goes on with it, as kept paths do anyway, since they come from one tree. */
    private boolean keep(int length) {
        int own = 0;
        while (own < length && flows.through(graph.source(path[own])) == 0) {
            own++;
        }
        return length != FormerPaths.BROKEN && (own == 0 || flows.reroute(path, own, false));
    }

    private boolean crosses(int length, IntPredicate channels) {
        for (int hop = 0; hop < length; hop++) {
            if (channels.test(path[hop])) {
                return true;
            }
        }
        return false;
    }

    /** Of the flows that are still away from theirs. */
    Homes homes() {
        return new Homes(homes);
    }

    boolean anyHomeIsBack() {
        return anyHomeIsBack;
    }
}
