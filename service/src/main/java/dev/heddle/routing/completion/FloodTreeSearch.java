package dev.heddle.routing.completion;

import dev.heddle.topology.HopMatrix;
import dev.heddle.topology.SwitchGraph;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Grows a forest into a tree that can be flooded in both directions, always by the cable that needs the fewest new
 * turns. Like any greedy search it can fail where a tree exists; a later search then takes the switches that were left out
 * as early as it can.
 */
final class FloodTreeSearch {
    private record Candidate(int urgency, int newTurns, int sequence, int channel) {}

    private static final Comparator<Candidate> ORDER = Comparator.<Candidate>comparingInt(each -> -each.urgency)
            .thenComparingInt(Candidate::newTurns)
            .thenComparingInt(Candidate::sequence);

    private final SwitchGraph graph;
    private final SafeTurns turns;
    private final int treeLanes;
    private final int[] timesLeftOut;
    private final boolean[] inTree;
    private final boolean[] joined;
    private final PriorityQueue<Candidate> candidates = new PriorityQueue<>(ORDER);
    private int sequence;

    /**
     * @param turns holds the turns of the forest already, on the first {@code treeLanes} lanes
     * @param timesLeftOut by switch, in earlier searches; this one adds to it
     */
    FloodTreeSearch(Forest forest, SafeTurns turns, int treeLanes, int[] timesLeftOut) {
        this.timesLeftOut = timesLeftOut;
        this.treeLanes = treeLanes;
        graph = forest.graph();
        this.turns = turns;
        inTree = forest.contains().clone();
        joined = new boolean[graph.switchCount()];
    }

    Optional<Forest> from(int start, HopMatrix hops) {
        for (int i = 0; i < joined.length; i++) {
            int root = (start + i) % joined.length;
            if (!joined[root]) {
                growFrom(root);
                if (!spans(root, hops)) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(new Forest(graph, inTree));
    }

    private boolean spans(int root, HopMatrix hops) {
        int[] leftOut = IntStream.range(0, joined.length)
                .filter(sw -> !joined[sw] && hops.connected(root, sw))
                .toArray();
        Arrays.stream(leftOut).forEach(sw -> timesLeftOut[sw]++);
        return leftOut.length == 0;
    }

    private void growFrom(int root) {
        join(root);
        while (!candidates.isEmpty()) {
            Candidate next = candidates.remove();
            if (joined[graph.target(next.channel)]) {
                continue;
            }
            int newTurns = newTurns(next.channel);
            if (newTurns > next.newTurns) {
                candidates.add(new Candidate(next.urgency, newTurns, next.sequence, next.channel));
            } else if (turns.admitToTree(next.channel, inTree, treeLanes)) {
                inTree[next.channel] = true;
                inTree[graph.reverse(next.channel)] = true;
                join(graph.target(next.channel));
            }
        }
    }

    /** Takes in a switch with all that the forest ties to it, and offers the cables that lead on from them. */
    private void join(int first) {
        Deque<Integer> taken = new ArrayDeque<>();
        Deque<Integer> waiting = new ArrayDeque<>();
        joined[first] = true;
        for (waiting.add(first); !waiting.isEmpty(); ) {
            int sw = waiting.remove();
            taken.add(sw);
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (inTree[channel] && !joined[graph.target(channel)]) {
                    joined[graph.target(channel)] = true;
                    waiting.add(graph.target(channel));
                }
            }
        }
        for (int sw : taken) {
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (!joined[graph.target(channel)]) {
                    candidates.add(new Candidate(timesLeftOut[graph.target(channel)], 0, sequence++, channel));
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
