package dev.heddle.plan.routing.engine.nue;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.engine.sssp.SinkTree;
import java.util.Arrays;

/**
 * Finds a route for a switch whose every turn into the tree is blocked. It first backtracks: it seeks the shortest
 * detour that makes other switches forward differently. Failing that the switch takes its escape path, whose turns are
 * in use from the start. Whoever forwarded through a changed switch leaves the tree, to be routed again.
 *
 * <p>The search terminates: detours are limited in number, and escape paths agree with each other and are never
 * changed.
 */
final class Impasses {
    private static final int UNSEEN = -2;

    private final SwitchGraph graph;
    private final SinkTree tree;
    private final SpanningTree escape;
    private final HopMatrix hops;
    private final TurnClaims claims;
    private final Layers layers;

    /** The switches on a route that was made here, which no later detour may change. */
    private final boolean[] pinned;

    private final boolean[] onPath;
    private final int[] path;
    private final int[] previous;
    private final int[] queue;
    private int sink;
    private int detoursLeft;
    private int detours;
    private int escapes;

    Impasses(TurnClaims claims, SpanningTree escape, HopMatrix hops) {
        this.claims = claims;
        this.escape = escape;
        this.hops = hops;
        layers = claims.layers();
        tree = claims.tree();
        graph = tree.graph();
        pinned = new boolean[graph.switchCount()];
        onPath = new boolean[graph.switchCount()];
        path = new int[graph.switchCount()];
        queue = new int[graph.channelCount()];
        previous = new int[graph.channelCount()];
        Arrays.fill(previous, UNSEEN);
    }

    void start(int destination) {
        sink = destination;
        detoursLeft = graph.switchCount();
        Arrays.fill(pinned, false);
    }

    int detours() {
        return detours;
    }

    int escapes() {
        return escapes;
    }

    /** Routes the nearest switch that is outside the tree. Returns false if none is connected to the sink. */
    boolean resolveOne() {
        int stuck = NONE;
        int nearest = HopMatrix.UNREACHABLE;
        for (int sw = 0; sw < pinned.length; sw++) {
            if (!inTree(sw) && hops.between(sink, sw) < nearest) {
                nearest = hops.between(sink, sw);
                stuck = sw;
            }
        }
        if (stuck == NONE) {
            return false;
        }
        int length = detoursLeft-- > 0 ? findDetour(stuck) : 0;
        if (length > 0) {
            detours++;
        } else {
            escapes++;
            length = findEscape(stuck);
        }
        impose(length);
        return true;
    }

    private boolean inTree(int sw) {
        return sw == sink || tree.next(sw) != NONE;
    }

    /** Searches breadth first through channels. Returns the length of the route that it left in the path, or 0. */
    private int findDetour(int stuck) {
        int vl = claims.vls()[stuck];
        int queued = 0;
        for (int channel = graph.firstChannel(stuck); channel < graph.endChannel(stuck); channel++) {
            previous[channel] = NONE;
            queue[queued++] = channel;
        }
        int length = 0;
        for (int head = 0; head < queued && length == 0; head++) {
            int in = queue[head];
            int sw = graph.target(in);
            length = inTree(sw) ? tryJoin(in, vl) : 0;
            for (int out = graph.firstChannel(sw); out < graph.endChannel(sw) && sw != sink && !pinned[sw]; out++) {
                if (previous[out] == UNSEEN && !layers.isBlocked(vl, in, out) && !revisits(in, out)) {
                    previous[out] = in;
                    queue[queued++] = out;
                }
            }
        }
        for (int i = 0; i < queued; i++) {
            previous[queue[i]] = UNSEEN;
        }
        return length;
    }

    private boolean revisits(int last, int out) {
        for (int channel = last; channel != NONE; channel = previous[channel]) {
            if (graph.source(channel) == graph.target(out)) {
                return true;
            }
        }
        return false;
    }

    /** Tries the detour that ends with this channel and goes on along the tree. */
    private int tryJoin(int last, int vl) {
        int onward = tree.next(graph.target(last));
        if (onward != NONE && layers.isBlocked(vl, last, onward)) {
            return 0;
        }
        int changed = 0;
        for (int channel = last; channel != NONE; channel = previous[channel]) {
            changed++;
        }
        int length = changed;
        for (int channel = last, place = changed; channel != NONE; channel = previous[channel]) {
            path[--place] = channel;
        }
        for (int channel = onward; channel != NONE; channel = tree.next(graph.target(channel))) {
            if (revisits(last, channel)) {
                return 0;
            }
            path[length++] = channel;
        }
        return tryUseTurns(changed, length) ? length : 0;
    }

    /** Each switch that changes its channel needs the rest of the path on its own VL. */
    private boolean tryUseTurns(int changed, int length) {
        for (int first = 0; first < changed; first++) {
            int vl = claims.vls()[graph.source(path[first])];
            for (int i = first + 1; i < length; i++) {
                if (!layers.tryUse(vl, path[i - 1], path[i])) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Climbs the escape tree to the first switch above the sink, and descends from there. */
    private int findEscape(int stuck) {
        int[] up = escape.towardsRoot();
        for (int sw = sink; sw != NONE; sw = escape.isRoot(sw) ? NONE : graph.target(up[sw])) {
            onPath[sw] = true;
        }
        int length = 0;
        int top = stuck;
        for (; !onPath[top]; top = graph.target(up[top])) {
            path[length++] = up[top];
        }
        Arrays.fill(onPath, false);
        for (int sw = sink; sw != top; sw = graph.target(up[sw])) {
            length++;
        }
        for (int sw = sink, place = length; sw != top; sw = graph.target(up[sw])) {
            path[--place] = graph.reverse(up[sw]);
        }
        return length;
    }

    private void impose(int length) {
        for (int i = length - 1; i >= 0; i--) {
            int sw = graph.source(path[i]);
            if (tree.next(sw) != path[i]) {
                tree.prune(sw);
                tree.attach(sw, path[i]);
            }
            pinned[sw] = true;
        }
        for (int sw = 0; sw < pinned.length; sw++) {
            pinned[sw] &= inTree(sw);
        }
        claims.forget();
    }
}
