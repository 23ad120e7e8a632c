package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Admits a route only if its turns close no credit loop, on its own SL and on that of its reverse. */
public final class SafeTurns implements TurnRule {
    private final Destinations destinations;
    private final SwitchGraph graph;
    private final VlAssignment vls;
    private final int[] heights;
    private final TurnGraph turns;

    /** Turns that close a cycle, which takes a search to find out. */
    private final Set<Long> refused = new HashSet<>();

    /** The turns added since the last commit, as pairs of vertices. */
    private int[] added = new int[Long.SIZE];

    private int addedCount;

    /** @param turns sorted; it is taken over */
    SafeTurns(Destinations destinations, VlAssignment vls, int[] heights, TurnGraph turns) {
        this.destinations = destinations;
        this.graph = destinations.graph();
        this.vls = vls;
        this.heights = heights;
        this.turns = turns;
    }

    @Override
    public boolean admit(Draft draft, int destination, int channel, boolean valleys) {
        if (vls.isSingle()) {
            // The next switch's own traffic takes all later turns already.
            int out = draft.channel(graph.target(channel), destination);
            return out == NONE
                    || turns.contains(channel, out)
                    || settle((valleys || !isValley(channel, out)) && add(channel, out));
        }
        return settle(addConnection(draft, destination, channel, valleys));
    }

    @Override
    public boolean reroute(Draft draft, int destination, int channel, boolean valleys) {
        int present = draft.channel(graph.source(channel), destination);
        draft.route(destination, channel);
        boolean safe = settle(addUpstream(draft, destination, channel, valleys));
        if (!safe) {
            draft.route(destination, present);
        }
        return safe;
    }

    @Override
    public boolean isRefused(int in, int out) {
        boolean safe = addTurn(in, out, 0);
        settle(false);
        return !safe;
    }

    /** Every source whose path changes has SLs of its own. */
    private boolean addUpstream(Draft draft, int destination, int channel, boolean valleys) {
        int sw = graph.source(channel);
        boolean safe = addConnection(draft, destination, channel, valleys);
        for (int out = graph.firstChannel(sw); safe && out < graph.endChannel(sw); out++) {
            safe = !draft.tables().isFedBy(out, destination)
                    || addUpstream(draft, destination, graph.reverse(out), valleys);
        }
        return safe;
    }

    private boolean addConnection(Draft draft, int destination, int channel, boolean valleys) {
        int source = graph.source(channel);
        int target = destinations.switchOf(destination);
        int out = vls.serviceLevel(source, target);
        int back = vls.serviceLevel(target, source);
        return addPath(draft, destination, channel, out, valleys)
                && (back == out || addPath(draft, destination, channel, back, valleys));
    }

    /** Admits on one SL all routes between two switches, both ways, or none of them. */
    public boolean admitPair(Draft draft, int a, int b, int sl) {
        return settle(addPaths(draft, a, b, sl) && addPaths(draft, b, a, sl));
    }

    private boolean addPaths(Draft draft, int source, int target, int sl) {
        for (int destination = destinations.ofSwitch(target); destination < destinations.end(target); destination++) {
            int channel = draft.channel(source, destination);
            if (channel != NONE && !addPath(draft, destination, channel, sl, true)) {
                return false;
            }
        }
        return true;
    }

    private boolean addPath(Draft draft, int destination, int first, int sl, boolean valleys) {
        int vl = sl % vls.count();
        int in = first;
        for (int out = draft.channel(graph.target(in), destination);
                out != NONE;
                in = out, out = draft.channel(graph.target(in), destination)) {
            int from = turns.vertex(in, vl);
            int to = turns.vertex(out, vl);
            if (!turns.contains(from, to) && !((valleys || !isValley(in, out)) && add(from, to))) {
                return false;
            }
        }
        return true;
    }

    private boolean isValley(int in, int out) {
        int bottom = heights[graph.target(in)];
        return bottom < heights[graph.source(in)] && bottom < heights[graph.target(out)];
    }

    private boolean add(int from, int to) {
        // Not a shift: a Long's hash would then be the two vertices' exclusive or, which often collides.
        long turn = (long) from * graph.channelCount() * vls.count() + to;
        if (refused.contains(turn) || !turns.tryAdd(from, to)) {
            // The cycle may run through turns that are about to be taken back.
            if (addedCount == 0) {
                refused.add(turn);
            }
            return false;
        }
        added = addedCount < added.length ? added : Arrays.copyOf(added, 2 * addedCount);
        added[addedCount++] = from;
        added[addedCount++] = to;
        return true;
    }

    /** Adds the turns of a flood between a new cable and those of the tree at its two ends, or none of them. */
    boolean admitToTree(int cable, boolean[] inTree, int treeVls) {
        boolean safe = true;
        for (int vl = 0; safe && vl < treeVls; vl++) {
            safe = addFloodTurns(cable, inTree, vl) && addFloodTurns(graph.reverse(cable), inTree, vl);
        }
        return settle(safe);
    }

    private boolean addFloodTurns(int in, boolean[] inTree, int vl) {
        int sw = graph.target(in);
        for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
            if (inTree[out] && !(addTurn(in, out, vl) && addTurn(graph.reverse(out), graph.reverse(in), vl))) {
                return false;
            }
        }
        return true;
    }

    private boolean addTurn(int in, int out, int vl) {
        int from = turns.vertex(in, vl);
        int to = turns.vertex(out, vl);
        return turns.contains(from, to) || add(from, to);
    }

    /** Whether multicast could take this turn at no cost, as something already takes it on multicast's VL. */
    boolean floods(int in, int out) {
        return turns.contains(turns.vertex(in, 0), turns.vertex(out, 0));
    }

    private boolean settle(boolean keep) {
        for (int i = 0; !keep && i < addedCount; i += 2) {
            turns.remove(added[i], added[i + 1]);
        }
        addedCount = 0;
        return keep;
    }
}
