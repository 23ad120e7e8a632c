package dev.heddle.plan.multicast;

import dev.heddle.plan.routing.TurnGraph;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The turns of the routing, and how many trees hold each further turn. A fork shares its parent's memory until it first
 * changes, so that a plan can keep its ledger while the next plan is made.
 */
final class TurnLedger {
    /** From one vertex of the turn graph to another. */
    record Turn(int from, int to) {
        /** Vertices are small and dense, so a record's own hash would crowd them into few buckets. */
        @Override
        public int hashCode() {
            return from * 0x9E3779B1 + to;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Turn turn && from == turn.from && to == turn.to;
        }
    }

    private final TurnGraph routed;

    /** False when the routing has a credit loop of its own, which an operator allowed: there is nothing to protect. */
    private final boolean guarding;

    private TurnGraph all;
    private Map<Turn, Integer> holders;
    private boolean shared = true;

    /** Turns that close a loop with finished trees alone, so that no search for a root need find that out twice. */
    private final Set<Turn> hopeless = new HashSet<>();

    /** How many of the held turns are those of finished trees. */
    private int settled;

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
        settled = parent.settled;
    }

    TurnLedger fork() {
        return new TurnLedger(this);
    }

    int vertex(int channel, int vl) {
        return routed.vertex(channel, vl);
    }

    /** Rises with the work spent on looking for loops. */
    long work() {
        return all.searched();
    }

    /** Whether trees may take this turn without holding it. */
    boolean isFree(int from, int to) {
        return !guarding || routed.contains(from, to);
    }

    /** Returns false, and holds nothing, if the turn would close a credit loop. */
    boolean hold(Turn turn) {
        if (hopeless.contains(turn)) {
            return false;
        }
        own();
        if (!holders.containsKey(turn) && !all.tryAdd(turn.from(), turn.to())) {
            if (holders.size() == settled) {
                hopeless.add(turn);
            }
            return false;
        }
        holders.merge(turn, 1, Integer::sum);
        return true;
    }

    /** Notes that all turns now held are those of finished trees. */
    void settle() {
        settled = holders.size();
    }

    /** Gives back the turns of a finished tree. */
    void releaseTree(List<Turn> turns) {
        turns.forEach(this::release);
        hopeless.clear();
        settle();
    }

    /** Gives back a turn of the tree that is growing. */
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
