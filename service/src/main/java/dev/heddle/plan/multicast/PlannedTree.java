package dev.heddle.plan.multicast;

import java.util.List;

/** A planned tree with what it was asked for, and with its shape in the indexes of the routing that it was made for. */
record PlannedTree(TreeRequest request, GroupTree tree, List<Shape> shapes) {
    /**
     * The tree in one component of the fabric.
     *
     * @param switches its switches, parents first
     * @param towardsRoot in the same order, the channel to each one's parent
     * @param turns the turns that it holds in the ledger
     */
    record Shape(int[] switches, int[] towardsRoot, List<TurnLedger.Turn> turns) {
        int root() {
            return switches[0];
        }
    }
}
