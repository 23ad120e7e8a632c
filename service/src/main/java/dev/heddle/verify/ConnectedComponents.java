package dev.heddle.verify;

import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** The connected components of a fabric, each named by its lowest switch. */
final class ConnectedComponents {
    private final int[] componentOf;

    ConnectedComponents(SwitchGraph graph) {
        this(graph, sw -> true);
    }

    /** Switches that do not take part are in no component, and connect nothing. */
    ConnectedComponents(SwitchGraph graph, IntPredicate takesPart) {
        componentOf = new int[graph.switchCount()];
        Arrays.fill(componentOf, SwitchGraph.NONE);
        int[] stack = new int[componentOf.length];
        for (int first = 0; first < componentOf.length; first++) {
            int size = 0;
            if (componentOf[first] == SwitchGraph.NONE && takesPart.test(first)) {
                componentOf[first] = first;
                stack[size++] = first;
            }
            while (size > 0) {
                int sw = stack[--size];
                for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                    int next = graph.target(channel);
                    if (componentOf[next] == SwitchGraph.NONE && takesPart.test(next)) {
                        componentOf[next] = first;
                        stack[size++] = next;
                    }
                }
            }
        }
    }

    int of(int sw) {
        return componentOf[sw];
    }
}
