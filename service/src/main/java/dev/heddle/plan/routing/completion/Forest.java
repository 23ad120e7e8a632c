package dev.heddle.plan.routing.completion;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.BreadthFirst;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.TurnSink;
import java.util.function.IntPredicate;

/**
 * Cables without a cycle: a flood tree, or what is left of one.
 *
 * @param contains by channel, true for both directions of a cable
 */
public record Forest(SwitchGraph graph, boolean[] contains) {
    public static Forest of(SwitchGraph graph, IntPredicate channels) {
        boolean[] contains = new boolean[graph.channelCount()];
        for (int channel = 0; channel < contains.length; channel++) {
            contains[channel] = channels.test(channel);
        }
        return new Forest(graph, contains);
    }

    public static Forest of(SpanningTree tree) {
        return of(tree.graph(), tree::contains);
    }

    /** Adds in bulk every turn that a flood takes, on that VL. */
    void addTurnsTo(TurnGraph turns, int vl) {
        forEachTurn((in, out) -> turns.addUnchecked(turns.vertex(in, vl), turns.vertex(out, vl)));
    }

    /** Every turn that a flood takes, from whichever switch it starts. */
    public void forEachTurn(TurnSink sink) {
        for (int in = 0; in < contains.length; in++) {
            int sw = graph.target(in);
            for (int out = graph.firstChannel(sw); contains[in] && out < graph.endChannel(sw); out++) {
                if (contains[out] && out != graph.reverse(in)) {
                    sink.accept(in, out);
                }
            }
        }
    }

    /** Roots the tree of this switch at it, and each other tree at its first switch. */
    public SpanningTree rootedAt(int root) {
        BreadthFirst search = new BreadthFirst(graph, contains);
        for (int i = 0; i < graph.switchCount(); i++) {
            int start = (root + i) % graph.switchCount();
            if (!search.hasReached(start)) {
                search.from(start);
            }
        }
        return search.tree();
    }
}
