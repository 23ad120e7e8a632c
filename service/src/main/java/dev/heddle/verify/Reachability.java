package dev.heddle.verify;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Which paths do not arrive, with a witness for the first few destinations. */
record Reachability(long pairs, long unreachablePairs, int forwardingLoops, List<Finding> findings) {
    /** @param suspects the destinations to follow; all others are known to be reached from everywhere */
    static Reachability of(UnicastTables tables, Scope scope, ConnectedComponents components, BitSet suspects) {
        BitSet ends = new BitSet();
        ends.set(0, scope == Scope.ALL_PORTS ? tables.graph().switchCount() : 0);
        return of(new Walker(tables, ends, new BitSet(), components), suspects);
    }

    /**
     * Of the paths among adapters and the switches {@code ends}, those that fail before they meet an adaptive switch.
     */
    static Reachability beforeAdaptive(UnicastTables tables, BitSet ends, BitSet adaptive) {
        BitSet all = new BitSet();
        all.set(0, tables.destinations().count());
        return of(new Walker(tables, ends, adaptive, new ConnectedComponents(tables.graph())), all);
    }

    private static Reachability of(Walker walker, BitSet suspects) {
        List<Loss> losses = IntStream.of(
                        suspects.stream().filter(walker::inScope).toArray())
                .parallel()
                .mapToObj(walker::lossTowards)
                .filter(loss -> loss.pairs() > 0)
                .toList();
        List<Loss> loops = losses.stream()
                .filter(loss -> loss.loopsFrom() != SwitchGraph.NONE)
                .toList();
        List<Finding> findings = new ArrayList<>();
        losses.stream()
                .filter(loss -> loss.endsFrom() != SwitchGraph.NONE)
                .limit(Verdict.FINDINGS_PER_KIND)
                .forEach(loss -> findings.add(walker.witness(loss.endsFrom(), loss.destination())));
        loops.stream()
                .limit(Verdict.FINDINGS_PER_KIND)
                .forEach(loss -> findings.add(walker.witness(loss.loopsFrom(), loss.destination())));
        return new Reachability(
                walker.pairs(), losses.stream().mapToLong(Loss::pairs).sum(), loops.size(), findings);
    }

    /** The sources that one destination loses, and a switch for each way of losing them. */
    private record Loss(int destination, long pairs, int endsFrom, int loopsFrom) {}

    private static final class Walker {
        private static final byte UNSEEN = 0;
        private static final byte ARRIVES = 1;
        private static final byte ENDS = 2;
        private static final byte LOOPS = 3;

        private final UnicastTables tables;
        private final SwitchGraph graph;
        private final Destinations destinations;
        private final BitSet ends;
        private final BitSet adaptive;
        private final ConnectedComponents components;
        private final int[] sources;

        /** @param ends the switches that are sources and destinations themselves */
        Walker(UnicastTables tables, BitSet ends, BitSet adaptive, ConnectedComponents components) {
            this.tables = tables;
            this.ends = ends;
            this.adaptive = adaptive;
            this.components = components;
            graph = tables.graph();
            destinations = tables.destinations();
            sources = new int[graph.switchCount()];
            Arrays.setAll(sources, sw -> destinations.adapterCount(sw) + (ends.get(sw) ? 1 : 0));
        }

        boolean inScope(int destination) {
            return !destinations.isSwitch(destination) || ends.get(destinations.switchOf(destination));
        }

        long pairs() {
            long[] sourcesInComponent = new long[sources.length];
            for (int sw = 0; sw < sources.length; sw++) {
                sourcesInComponent[components.of(sw)] += sources[sw];
            }
            long pairs = 0;
            for (int sw = 0; sw < sources.length; sw++) {
                int lids = destinations.end(sw) - destinations.ofSwitch(sw) - (ends.get(sw) ? 0 : 1);
                pairs += lids * (sourcesInComponent[components.of(sw)] - 1);
            }
            return pairs;
        }

        Loss lossTowards(int destination) {
            int last = destinations.switchOf(destination);
            byte[] fates = new byte[sources.length];
            if (tables.port(last, destination) == destinations.portOf(destination)) {
                fates[last] = ARRIVES;
            }
            // An adaptive switch may deliver a packet whatever the tables say.
            for (int sw = adaptive.nextSetBit(0); sw >= 0; sw = adaptive.nextSetBit(sw + 1)) {
                fates[sw] = ARRIVES;
            }
            long lost = 0;
            int endsFrom = SwitchGraph.NONE;
            int loopsFrom = SwitchGraph.NONE;
            for (int sw = sources.length - 1; sw >= 0; sw--) {
                int others = sw == last ? sources[sw] - 1 : sources[sw];
                if (others > 0
                        && components.of(sw) == components.of(last)
                        && settle(sw, destination, fates) != ARRIVES) {
                    lost += others;
                    endsFrom = fates[sw] == ENDS ? sw : endsFrom;
                    loopsFrom = fates[sw] == LOOPS ? sw : loopsFrom;
                }
            }
            return new Loss(destination, lost, endsFrom, loopsFrom);
        }

        /** Switches on the way count as looping until the way's end is known: to meet one again is to loop. */
        private byte settle(int start, int destination, byte[] fates) {
            int sw = start;
            int steps = 0;
            for (; sw != SwitchGraph.NONE && fates[sw] == UNSEEN; steps++) {
                fates[sw] = LOOPS;
                sw = next(sw, destination);
            }
            byte fate = sw == SwitchGraph.NONE ? ENDS : fates[sw];
            for (sw = start; steps > 0; steps--) {
                fates[sw] = fate;
                sw = steps > 1 ? next(sw, destination) : sw;
            }
            return fate;
        }

        private int next(int sw, int destination) {
            int channel = tables.channel(sw, destination);
            return channel == SwitchGraph.NONE ? SwitchGraph.NONE : graph.target(channel);
        }

        Finding witness(int start, int destination) {
            Guid target = destinations.endPort(destination).guid();
            Guid source = IntStream.range(destinations.ofSwitch(start), destinations.end(start))
                    .filter(this::inScope)
                    .mapToObj(local -> destinations.endPort(local).guid())
                    .filter(guid -> !guid.equals(target))
                    .findFirst()
                    .orElseThrow();
            int offset = destinations.lidOffset(destination);
            Set<PortId> steps = new LinkedHashSet<>();
            for (int sw = start; ; sw = next(sw, destination)) {
                PortId out = new PortId(graph.node(sw).guid(), tables.port(sw, destination));
                if (!steps.add(out)) {
                    List<PortId> path = List.copyOf(steps);
                    int entry = path.indexOf(out);
                    return new Finding.ForwardingLoop(
                            source, target, offset, path.subList(0, entry), path.subList(entry, path.size()));
                }
                if (next(sw, destination) == SwitchGraph.NONE) {
                    return new Finding.DeadEnd(source, target, offset, List.copyOf(steps), causeAt(out));
                }
            }
        }

        private Finding.DeadEnd.Cause causeAt(PortId out) {
            if (out.number() == UnicastTables.NO_ROUTE) {
                return Finding.DeadEnd.Cause.NO_ENTRY;
            }
            PortId peer = graph.topology().peerOf(out);
            return out.number() == 0 || (peer != null && !peer.node().equals(out.node()))
                    ? Finding.DeadEnd.Cause.WRONG_PORT
                    : Finding.DeadEnd.Cause.NO_CABLE;
        }
    }
}
