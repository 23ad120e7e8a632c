package dev.heddle.verify;

import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** The connected parts of a fabric, each named by its lowest switch. */
final class Pieces {
    private final int[] pieceOf;

    Pieces(SwitchGraph graph) {
        this(graph, sw -> true);
    }

    /** Switches that do not take part are in no piece, and connect nothing. */
    Pieces(SwitchGraph graph, IntPredicate takesPart) {
        pieceOf = new int[graph.switchCount()];
        Arrays.fill(pieceOf, SwitchGraph.NONE);
        int[] stack = new int[pieceOf.length];
        for (int first = 0; first < pieceOf.length; first++) {
            int size = 0;
            if (pieceOf[first] == SwitchGraph.NONE && takesPart.test(first)) {
                pieceOf[first] = first;
                stack[size++] = first;
            }
            while (size > 0) {
                int sw = stack[--size];
                for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                    int next = graph.target(channel);
                    if (pieceOf[next] == SwitchGraph.NONE && takesPart.test(next)) {
                        pieceOf[next] = first;
                        stack[size++] = next;
                    }
                }
            }
        }
    }

    int of(int sw) {
        return pieceOf[sw];
    }
}
