package dev.heddle.sim;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.SlToVlTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows a packet from every end port to every LID, on its own SL and on the one with which it answers. */
final class UnicastWalk {
    private final Audit.ServiceLevels sls;
    private final CreditGraph credits;
    private final Consumer<Defect> report;
    /** For each port and SL, the last walk that left by it. */
    private final int[] lastWalk;

    private int walk;
    private int firstWalkToLid;

    UnicastWalk(SimFabric fabric, Audit.ServiceLevels sls, CreditGraph credits, Consumer<Defect> report) {
        this.sls = sls;
        this.credits = credits;
        this.report = report;
        this.lastWalk = new int[fabric.ports.size() * SlToVlTable.SERVICE_LEVELS];
    }

    void walkAllPairs(List<SimPort> ends) {
        for (SimPort target : ends) {
            for (int lid = target.lid; lid != 0 && lid < target.lid + (1 << target.lmc); lid++) {
                firstWalkToLid = walk + 1;
                Lid destination = new Lid(lid);
                for (SimPort source : ends) {
                    if (source.index != target.index && source.lid != 0) {
                        int sl = sls.of(new Lid(source.lid), destination);
                        int answering = sls.answering(new Lid(source.lid), destination);
                        follow(source, target, lid, sl);
                        if (answering != sl) {
                            follow(source, target, lid, answering);
                        }
                    }
                }
            }
        }
    }

    private void follow(SimPort source, SimPort target, int lid, int sl) {
        walk++;
        SimPort at = source;
        int held = CreditGraph.NONE;
        boolean known = false;
        while (true) {
            int number = at.node.isSwitch() ? at.node.tables().route(lid) : held == CreditGraph.NONE ? at.number : 0;
            if (number == 0 && at.endPort().index == target.index) {
                return;
            }
            SimPort exit = number != 0 && at.node.hasPort(number) ? at.node.port(number) : null;
            SimPort next = exit == null ? null : exit.activePeer();
            int vl = exit == null ? -1 : exit.vlOut(at.number, sl);
            if (exit == null || next == null || vl < 0) {
                report.accept(new Defect(Defect.Kind.DEAD_END, journey(source, lid, sl) + " ends at " + at));
                return;
            }
            held = credits.depend(held, exit, vl);
            // An earlier walk knows the rest, but the VL on which this one joined it made one more dependency.
            if (known) {
                return;
            }
            int slot = exit.index * SlToVlTable.SERVICE_LEVELS + sl;
            if (lastWalk[slot] == walk) {
                report.accept(new Defect(Defect.Kind.LOOP, journey(source, lid, sl) + " passes " + exit + " twice"));
                return;
            }
            known = lastWalk[slot] >= firstWalkToLid;
            lastWalk[slot] = walk;
            at = next;
        }
    }

    private static String journey(SimPort source, int lid, int sl) {
        return "a packet from " + source + " to LID " + lid + " on SL " + sl;
    }

    /** Looks for a LID of a range whose packets leave a switch and come back to it. */
    static Optional<Defect> loopThrough(SimNode start, int firstLid, int lastLid, int maxHops) {
        for (int lid = Math.max(1, firstLid); lid <= lastLid; lid++) {
            SimNode at = nextSwitch(start, lid);
            for (int hop = 0; at != null && hop < maxHops; hop++) {
                if (at.index == start.index) {
                    String witness = "packets for LID " + lid + " come back to " + start.spec.guid();
                    return Optional.of(new Defect(Defect.Kind.LOOP, witness + " after " + (hop + 1) + " hops"));
                }
                at = nextSwitch(at, lid);
            }
        }
        return Optional.empty();
    }

    private static @Nullable SimNode nextSwitch(SimNode node, int lid) {
        int number = node.tables().route(lid);
        SimPort peer = node.hasPort(number) ? node.port(number).activePeer() : null;
        return peer != null && peer.node.isSwitch() ? peer.node : null;
    }
}
