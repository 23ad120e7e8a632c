package dev.heddle.plan.routing.engine.nue;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.engine.sssp.Balancer;
import dev.heddle.plan.routing.engine.sssp.SinkTree;
import java.util.Arrays;

/**
 * Dijkstra's search from a destination outwards, in which a switch joins the tree only by turns that close no cycle.
 */
final class TurnSearch implements Balancer.Search {
    private static final long UNREACHED = Long.MAX_VALUE;

    /** Lower than any offer, so that a switch in the tree takes none. */
    private static final long SETTLED = -1;

    private final SwitchGraph graph;
    private final SinkTree tree;
    private final TurnClaims claims;
    private final Impasses impasses;
    private final Layers layers;
    private final int[] targets;
    private final int[] reverses;
    private final long hopCost;
    private final long[] cost;
    private final long[] offer;
    private final int[] offeredChannel;
    private final int[] frontier;
    private final boolean[] inFrontier;
    private int frontierSize;
    private long[] weights = new long[0];

    /** @param hopCost the weight that a route will put up with to save a hop; above zero */
    TurnSearch(TurnClaims claims, Impasses impasses, long hopCost) {
        this.claims = claims;
        this.impasses = impasses;
        this.hopCost = hopCost;
        tree = claims.tree();
        graph = tree.graph();
        layers = claims.layers();
        targets = new int[graph.channelCount()];
        reverses = new int[graph.channelCount()];
        for (int channel = 0; channel < targets.length; channel++) {
            targets[channel] = graph.target(channel);
            reverses[channel] = graph.reverse(channel);
        }
        cost = new long[graph.switchCount()];
        offer = new long[graph.switchCount()];
        offeredChannel = new int[graph.switchCount()];
        inFrontier = new boolean[graph.switchCount()];
        frontier = new int[graph.switchCount()];
    }

    @Override
    public SinkTree grow(int sink, long[] channelWeights) {
        weights = channelWeights;
        tree.clear();
        claims.start(sink);
        impasses.start(sink);
        restart(sink);
        for (int back = graph.firstChannel(sink); back < graph.endChannel(sink); back++) {
            offerFromSink(back);
        }
        spread();
        while (tree.size() + 1 < offer.length && impasses.resolveOne()) {
            restart(sink);
            collectOffers();
            spread();
        }
        return tree;
    }

    /** A switch that joins the tree reads the weights of the channels that enter it. */
    @Override
    public int slot(int channel) {
        return reverses[channel];
    }

    private void offerFromSink(int back) {
        int neighbour = targets[back];
        if (costBy(reverses[back]) < offer[neighbour]) {
            offer[neighbour] = costBy(reverses[back]);
            offeredChannel[neighbour] = reverses[back];
            enqueue(neighbour);
        }
    }

    private void restart(int sink) {
        Arrays.fill(offer, UNREACHED);
        offer[sink] = SETTLED;
        cost[sink] = 0;
        for (int place = 0; place < tree.size(); place++) {
            int sw = tree.member(place);
            offer[sw] = SETTLED;
            cost[sw] = costBy(tree.next(sw));
        }
    }

    private void collectOffers() {
        for (int sw = 0; sw < offer.length; sw++) {
            if (offer[sw] != SETTLED) {
                takeBestOffer(sw);
                if (offer[sw] != UNREACHED) {
                    enqueue(sw);
                }
            }
        }
    }

    /** No hop costs less than {@code hopCost}, so all offers within that of the least are final, and need no heap. */
    private void spread() {
        while (frontierSize > 0) {
            long least = UNREACHED;
            for (int i = 0; i < frontierSize; i++) {
                least = Math.min(least, offer[frontier[i]]);
            }
            settleBelow(least + hopCost);
        }
    }

    private void settleBelow(long limit) {
        int waiting = frontierSize;
        int kept = 0;
        for (int i = 0; i < waiting; i++) {
            int sw = frontier[i];
            while (offer[sw] != SETTLED && offer[sw] < limit) {
                trySettle(sw);
            }
        }
        for (int i = 0; i < frontierSize; i++) {
            int sw = frontier[i];
            inFrontier[sw] = offer[sw] != SETTLED && offer[sw] != UNREACHED;
            if (inFrontier[sw]) {
                frontier[kept++] = sw;
            }
        }
        frontierSize = kept;
    }

    private void trySettle(int sw) {
        int channel = offeredChannel[sw];
        if (!claims.tryClaim(channel)) {
            takeBestOffer(sw);
            return;
        }
        cost[sw] = offer[sw];
        offer[sw] = SETTLED;
        tree.attach(sw, channel);
        offerToNeighbours(sw);
    }

    /** Most of the time goes here. A blocked turn's offer is made too high to take, so that one branch decides. */
    private void offerToNeighbours(int sw) {
        long here = cost[sw] + hopCost;
        int offset = layers.offset(tree.next(sw));
        short[] blocked = layers.blockedVls();
        byte[] vls = claims.vls();
        for (int back = graph.firstChannel(sw), end = graph.endChannel(sw); back < end; back++) {
            int neighbour = targets[back];
            long barred = -(blocked[offset + back] >> vls[neighbour] & 1) & UNREACHED;
            long through = (here + weights[back]) | barred;
            if (through < offer[neighbour]) {
                offer[neighbour] = through;
                offeredChannel[neighbour] = reverses[back];
                enqueue(neighbour);
            }
        }
    }

    private void takeBestOffer(int sw) {
        offer[sw] = UNREACHED;
        for (int channel = graph.firstChannel(sw), end = graph.endChannel(sw); channel < end; channel++) {
            if (offer[graph.target(channel)] == SETTLED && costBy(channel) < offer[sw] && claims.mayClaim(channel)) {
                offer[sw] = costBy(channel);
                offeredChannel[sw] = channel;
            }
        }
    }

    private void enqueue(int sw) {
        if (!inFrontier[sw]) {
            inFrontier[sw] = true;
            frontier[frontierSize++] = sw;
        }
    }

    private long costBy(int channel) {
        return cost[graph.target(channel)] + hopCost + weights[reverses[channel]];
    }
}
