package dev.heddle.plan.routing.engine.lattice;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.UnfitFabricException;
import java.util.Arrays;

/**
 * Dimension order is free of credit loops by construction, also round one missing switch. Whether it stays so when
 * further failures lie near that switch depends on where they are, so those routes are checked turn by turn.
 */
public final class DetourCheck {
    private final Trunks trunks;
    private final SwitchGraph graph;
    private final VlAssignment vls;
    private final TurnGraph turns;

    private DetourCheck(Trunks trunks, VlAssignment vls) {
        this.trunks = trunks;
        this.graph = trunks.graph();
        this.vls = vls;
        turns = new TurnGraph(graph, vls.count());
    }

    /**
     * @param vls at most eight, for path SLs below eight
     * @throws UnfitFabricException if the routes and the flooded tree close a credit loop
     */
    public static void require(Lattice lattice, int[][] towards, SpanningTree tree, VlAssignment vls) {
        if (lattice.holes().isEmpty()) {
            return;
        }
        DetourCheck check = new DetourCheck(lattice.trunks(), vls);
        for (int to = 0; to < towards.length; to++) {
            check.addRoutes(to, towards[to]);
        }
        check.addFlood(tree);
        if (!check.turns.sort()) {
            throw new UnfitFabricException("the detours in this " + lattice.describe()
                    + " would close a credit loop on " + vls.count() + (vls.isSingle() ? " VL" : " VLs"));
        }
    }

    /** Follows each route until it joins one that has been followed on the same SL and VL. */
    private void addRoutes(int to, int[] next) {
        long[] followed = new long[next.length];
        for (int from = 0; from < next.length; from++) {
            int sl = vls.serviceLevel(from, to);
            int held = NONE;
            int heldVl = 0;
            for (int sw = from; sw != to; sw = graph.target(held)) {
                int vl = vl(held, next[sw], sl);
                if (held != NONE) {
                    turns.addUnchecked(turns.vertex(held, heldVl), turns.vertex(next[sw], vl));
                }
                long state = 1L << (sl * Byte.SIZE + vl);
                if ((followed[sw] & state) != 0) {
                    break;
                }
                followed[sw] |= state;
                held = next[sw];
                heldVl = vl;
            }
        }
    }

    private void addFlood(SpanningTree tree) {
        int[][] branches = new int[graph.switchCount()][];
        Arrays.setAll(branches, sw -> trunks.branches(tree, sw));
        for (int[] outs : branches) {
            for (int out : outs) {
                floodOnwards(NONE, out, branches);
                for (int other : outs) {
                    if (other != out) {
                        floodOnwards(trunks.reverse(other), out, branches);
                    }
                }
            }
        }
    }

    private void floodOnwards(int before, int held, int[][] branches) {
        int vertex = turns.vertex(held, vl(before, held, VlAssignment.MULTICAST_SERVICE_LEVEL));
        for (int out : branches[graph.target(held)]) {
            if (out != trunks.reverse(held)) {
                turns.addUnchecked(vertex, turns.vertex(out, vl(held, out, VlAssignment.MULTICAST_SERVICE_LEVEL)));
            }
        }
    }

    private int vl(int in, int out, int sl) {
        int inPort = in == NONE ? 0 : graph.targetPort(in);
        return vls.map().vl(graph.source(out), inPort, graph.port(out), sl);
    }
}
