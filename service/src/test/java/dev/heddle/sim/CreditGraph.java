package dev.heddle.sim;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which VL of which link waits for which: a packet holds a buffer on one while it needs a buffer on the next. */
final class CreditGraph {
    static final int NONE = -1;
    private static final int VLS = 16;

    private final List<SimPort> ports;
    /** For each channel, the next ones, by port number and VL at the switch that it leads to. */
    private final @Nullable BitSet[] waitsFor;

    CreditGraph(List<SimPort> ports) {
        this.ports = ports;
        this.waitsFor = new BitSet[ports.size() * VLS];
    }

    /** Notes that a packet moves on from the channel that it holds, and returns the new one. */
    int depend(int held, SimPort exit, int vl) {
        if (held != NONE) {
            BitSet next = waitsFor[held];
            if (next == null) {
                next = new BitSet();
                waitsFor[held] = next;
            }
            next.set(exit.number * VLS + vl);
        }
        return exit.index * VLS + vl;
    }

    /** A depth-first search that uses the graph up. */
    Optional<Defect> findCycle() {
        BitSet onPath = new BitSet();
        List<Integer> path = new ArrayList<>();
        for (int start = 0; start < waitsFor.length; start++) {
            for (int next = waitsFor[start] == null ? NONE : start; next != NONE; next = advance(path, onPath)) {
                if (onPath.get(next)) {
                    return Optional.of(describe(path.subList(path.indexOf(next), path.size())));
                }
                onPath.set(next);
                path.add(next);
            }
        }
        return Optional.empty();
    }

    /** Takes an unused edge from the end of the path, after backing out of channels that have none. */
    private int advance(List<Integer> path, BitSet onPath) {
        while (!path.isEmpty()) {
            int channel = path.get(path.size() - 1);
            BitSet edges = waitsFor[channel];
            int edge = edges == null ? NONE : edges.nextSetBit(0);
            if (edges != null && edge != NONE) {
                edges.clear(edge);
                SimNode node = Objects.requireNonNull(ports.get(channel / VLS).peer).node;
                return node.port(edge / VLS).index * VLS + edge % VLS;
            }
            onPath.clear(channel);
            path.remove(path.size() - 1);
        }
        return NONE;
    }

    private Defect describe(List<Integer> cycle) {
        return new Defect(
                Defect.Kind.CREDIT_CYCLE,
                cycle.stream()
                        .map(channel -> ports.get(channel / VLS) + " VL " + channel % VLS)
                        .collect(Collectors.joining(" -> ")));
    }
}
