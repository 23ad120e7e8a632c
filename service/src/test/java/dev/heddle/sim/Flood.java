package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Copies a multicast packet as the switches' tables say. */
final class Flood {
    private record Copy(SimPort entry, int held) {}

    private final CreditGraph credits;
    private final Consumer<Defect> report;
    private final Map<Long, BitSet> masks = new HashMap<>();

    Flood(CreditGraph credits, Consumer<Defect> report) {
        this.credits = credits;
        this.report = report;
    }

    /** Sends from each member among these end ports. */
    void check(Audit.Group group, List<SimPort> ends) {
        Predicate<SimPort> member = port ->
                group.receivers().contains(port.guid) || group.sendOnly().contains(port.guid);
        for (SimPort source : ends.stream().filter(member).toList()) {
            Map<Guid, Integer> received = send(source, group.mlid(), group.sl());
            for (SimPort port : ends) {
                int copies = received.getOrDefault(port.guid, 0);
                boolean wanted = port.index != source.index && group.receivers().contains(port.guid);
                // Back to back there is no switch that could keep a packet from the other host.
                boolean welcome = member.test(port)
                        || (port.peer != null && port.peer.index == source.index && !source.node.isSwitch());
                if (copies > 1 || (copies == 0 ? wanted : !welcome)) {
                    Defect.Kind kind =
                            copies > 1 ? Defect.Kind.DUPLICATE : copies == 0 ? Defect.Kind.MISSED : Defect.Kind.STRAY;
                    report.accept(new Defect(
                            kind, port + " gets " + copies + " of " + source + "'s packet to " + group.mlid()));
                }
            }
        }
    }

    Map<Guid, Integer> send(SimPort source, Lid mlid, int sl) {
        Map<Guid, Integer> received = new TreeMap<>();
        Deque<Copy> copies = new ArrayDeque<>(List.of(new Copy(source, CreditGraph.NONE)));
        BitSet entered = new BitSet();
        while (!copies.isEmpty()) {
            Copy copy = copies.remove();
            for (SimPort exit : exits(copy, mlid)) {
                SimPort next = exit.activePeer();
                int vl = exit.vlOut(copy.entry.number, sl);
                if (exit.number == 0) {
                    received.merge(exit.guid, 1, Integer::sum);
                } else if (next != null && vl < 0) {
                    report.accept(new Defect(Defect.Kind.DEAD_END, exit + " discards packets to " + mlid));
                } else if (next != null) {
                    int held = credits.depend(copy.held, exit, vl);
                    if (!next.node.isSwitch()) {
                        received.merge(next.guid, 1, Integer::sum);
                    } else if (entered.get(next.index)) {
                        report.accept(new Defect(Defect.Kind.LOOP, "packets to " + mlid + " enter " + next + " again"));
                    } else {
                        entered.set(next.index);
                        copies.add(new Copy(next, held));
                    }
                }
            }
        }
        return received;
    }

    private List<SimPort> exits(Copy copy, Lid mlid) {
        SimNode node = copy.entry.node;
        if (!node.isSwitch()) {
            return List.of(copy.entry);
        }
        return masks
                .computeIfAbsent(
                        (long) node.index << Short.SIZE | mlid.value(),
                        key -> node.tables().flood(mlid))
                .stream()
                .filter(number -> number != copy.entry.number)
                .mapToObj(node::port)
                .toList();
    }
}
