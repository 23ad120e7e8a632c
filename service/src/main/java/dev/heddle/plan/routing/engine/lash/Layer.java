package dev.heddle.plan.routing.engine.lash;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;

/** The turns of the paths that share one VL, kept free of cycles. */
final class Layer {
    private final TurnGraph turns;

    /** Turns known to close a cycle. A layer only grows, so they always will; this graph serves as a plain set. */
    private final TurnGraph refused;

    private final int[] added = new int[PairTurns.CAPACITY];

    Layer(SwitchGraph graph) {
        turns = new TurnGraph(graph, 1);
        refused = new TurnGraph(graph, 1);
    }

    /** Adds a turn that is known to be safe. */
    void add(int from, int to) {
        if (!turns.tryAdd(from, to)) {
            throw new IllegalStateException("flooding a tree cannot close a cycle");
        }
    }

    /** Adds all the turns or none. */
    boolean tryAdd(PairTurns wanted) {
        int count = 0;
        for (int i = 0; i < wanted.size(); i++) {
            if (!turns.contains(wanted.from(i), wanted.to(i))) {
                if (refused.contains(wanted.from(i), wanted.to(i))) {
                    return false;
                }
                added[count++] = i;
            }
        }
        for (int done = 0; done < count; done++) {
            if (!turns.tryAdd(wanted.from(added[done]), wanted.to(added[done]))) {
                withdraw(wanted, done);
                return false;
            }
        }
        return true;
    }

    /** Takes back the turns that went in, and remembers the one that did not if it fails without them too. */
    private void withdraw(PairTurns wanted, int done) {
        for (int i = 0; i < done; i++) {
            turns.remove(wanted.from(added[i]), wanted.to(added[i]));
        }
        int from = wanted.from(added[done]);
        int to = wanted.to(added[done]);
        if (done > 0 && turns.tryAdd(from, to)) {
            turns.remove(from, to);
        } else {
            refused.addUnchecked(from, to);
        }
    }
}
