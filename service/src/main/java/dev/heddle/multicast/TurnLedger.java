package dev.heddle.multicast;

import dev.heddle.routing.TurnGraph;
import java.util.HashMap;
import java.util.Map;

/**
 * The turns of the routing, and how many trees hold each further turn. A fork shares its parent's memory until it first
 * changes, so that a plan can keep its ledger while the next plan is made.
 */
final class TurnLedger {
    /** From one vertex of the turn graph to another. */
    record Turn(int from, int to) {}

    private final TurnGraph routed;

    /** False when the routing has a credit loop of its own, which an operator allowed: there is nothing to protect. */
    private final boolean guarding;

    private TurnGraph all;
    private Map<Turn, Integer> holders;
    private boolean shared = true;

    /** @param routed the turns of unicast and of the flood tree, not yet sorted */
    TurnLedger(TurnGraph routed) {
        this.routed = routed;
        guarding = routed.sort();
        all = routed;
        holders = Map.of();
    }

    private TurnLedger(TurnLedger parent) {
        routed = parent.routed;
        guarding = parent.guarding;
        all = parent.all;
        holders = parent.holders;
    }

    TurnLedger fork() {
        return new TurnLedger(this);
    }

    int vertex(int channel, int lane) {
        return routed.vertex(channel, lane);
    }

    /** Whether trees may take this turn without holding it. */
    boolean isFree(int from, int to) {
        return !guarding || routed.contains(from, to);
    }

    /** Returns false, and holds nothing, if the turn would close a credit loop. */
    boolean hold(Turn turn) {
        own();
        if (!holders.containsKey(turn) && !all.tryAdd(turn.from(), turn.to())) {
            return false;
        }
        holders.merge(turn, 1, Integer::sum);
        return true;
    }

    void release(Turn turn) {
        own();
        if (holders.computeIfPresent(turn, (key, count) -> count == 1 ? null : count - 1) == null) {
            all.remove(turn.from(), turn.to());
        }
    }

    private void own() {
        if (shared) {
            all = all.copy();
            holders = new HashMap<>(holders);
            shared = false;
        }
    }
}
