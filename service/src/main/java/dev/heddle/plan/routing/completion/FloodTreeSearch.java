package dev.heddle.plan.routing.completion;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.BreadthFirst;
import java.util.Optional;
import java.util.PriorityQueue;

/**
 * Grows a forest into a tree that can be flooded in both directions, always by the cable that needs the fewest new
 * turns. Like any greedy search it can fail where a tree exists; another start may then succeed.
 */
final class FloodTreeSearch {
    private record Candidate(int newTurns, int sequence, int channel) implements Comparable<Candidate> {
        @Override
        public int compareTo(Candidate other) {
            return newTurns != other.newTurns
                    ? Integer.compare(newTurns, other.newTurns)
                    : Integer.compare(sequence, other.sequence);
        }
    }

    private final SwitchGraph graph;
    private final SafeTurns turns;
    private final int treeVls;
    private final boolean[] inTree;
    private final BreadthFirst joined;
    private final PriorityQueue<Candidate> candidates = new PriorityQueue<>();
    private int sequence;

    /** @param turns holds the turns of the forest already, on the first {@code treeVls} VLs */
    FloodTreeSearch(Forest forest, SafeTurns turns, int treeVls) {
        this.treeVls = treeVls;
        graph = forest.graph();
        this.turns = turns;
        inTree = forest.contains().clone();
        joined = new BreadthFirst(graph, inTree);
    }

    Optional<Forest> from(int start, HopMatrix hops) {
        for (int i = 0; i < graph.switchCount(); i++) {
            int root = (start + i) % graph.switchCount();
            if (!joined.hasReached(root)) {
                growFrom(root);
                if (!spans(root, hops)) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(new Forest(graph, inTree));
    }

    private boolean spans(int root, HopMatrix hops) {
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            if (!joined.hasReached(sw) && hops.connected(root, sw)) {
                return false;
            }
        }
        return true;
    }

    private void growFrom(int root) {
        join(root);
        while (!candidates.isEmpty()) {
            Candidate next = candidates.remove();
            if (joined.hasReached(graph.target(next.channel))) {
                continue;
            }
            int newTurns = newTurns(next.channel);
            if (newTurns > next.newTurns) {
                candidates.add(new Candidate(newTurns, next.sequence, next.channel));
            } else if (turns.admitToTree(next.channel, inTree, treeVls)) {
                inTree[next.channel] = true;
                inTree[graph.reverse(next.channel)] = true;
                join(graph.target(next.channel));
            }
        }
    }

    /** Takes in a switch with all that the forest ties to it, and offers the cables that lead on from them. */
    private void join(int first) {
        for (int sw : joined.from(first)) {
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (!joined.hasReached(graph.target(channel))) {
                    candidates.add(new Candidate(0, sequence++, channel));
                }
            }
        }
    }

    private int newTurns(int cable) {
        return newTurnsAfter(cable) + newTurnsAfter(graph.reverse(cable));
    }

    private int newTurnsAfter(int in) {
        int count = 0;
        int sw = graph.target(in);
        for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
            if (inTree[out]) {
                count += turns.floods(in, out) ? 0 : 1;
                count += turns.floods(graph.reverse(out), graph.reverse(in)) ? 0 : 1;
            }
        }
        return count;
    }
}
