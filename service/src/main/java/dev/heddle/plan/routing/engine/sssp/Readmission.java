package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;

/** Takes evicted pairs back into a VL where they fit after all, because later evictions broke the same cycles. */
final class Readmission {
    private static final byte FREE = 0;
    private static final byte TAKEN = 1;
    private static final byte ON_TRIAL = 2;
    private static final byte BLOCKED = 3;

    private final TurnNumbers turns;
    private final Connections connections;
    private final TurnGraph vl;
    private final byte[] states;

    Readmission(SwitchGraph graph, TurnNumbers turns, Connections connections, CycleBreaker broken) {
        this.turns = turns;
        this.connections = connections;
        vl = new TurnGraph(graph, 1);
        states = new byte[turns.count()];
        for (int turn = 0; turn < states.length; turn++) {
            if (broken.isTaken(turn)) {
                states[turn] = TAKEN;
                vl.addUnchecked(turns.in(turn), turns.out(turn));
            }
        }
        if (!vl.sort()) {
            throw new IllegalStateException("a cycle was left in a VL");
        }
    }

    boolean tryAdmit(int pair) {
        int start = connections.start(pair);
        int end = connections.end(pair);
        for (int place = start; place < end; place++) {
            if (states[connections.turn(place)] == BLOCKED) {
                return false;
            }
        }
        boolean fits = true;
        for (int place = start; place < end && fits; place++) {
            int turn = connections.turn(place);
            if (states[turn] == FREE) {
                fits = vl.tryAdd(turns.in(turn), turns.out(turn));
                states[turn] = fits ? ON_TRIAL : BLOCKED;
            }
        }
        for (int place = start; place < end; place++) {
            endTrial(connections.turn(place), fits);
        }
        return fits;
    }

    private void endTrial(int turn, boolean keep) {
        if (states[turn] == ON_TRIAL) {
            states[turn] = keep ? TAKEN : FREE;
            if (!keep) {
                vl.remove(turns.in(turn), turns.out(turn));
            }
        }
    }
}
