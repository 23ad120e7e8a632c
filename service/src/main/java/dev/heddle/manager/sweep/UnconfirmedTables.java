package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.SubnetPlan;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The LFTs that a new master has from its survey as standby, and has yet to find in the switches. It reads them in slices
 * between sweeps, and ahead of a write those blocks on which the write rests. One difference voids them all. The sweep's
 * thread owns it.
 */
final class UnconfirmedTables {
    static final String DETAIL =
            "this manager has taken over a running fabric and is still reading the switches' tables; they have no verdict until then";

    /** A repair waits for one slice at most. */
    private static final int BLOCKS_PER_SLICE = 1024;

    private static final int SWITCHES_PER_SLICE = 4;
    private static final int MAX_FAILED_SLICES = 3;

    /** By switch, the blocks that are still to be read. */
    private final Map<Guid, BitSet> pending = new LinkedHashMap<>();

    private boolean outdated;
    private int failedSlices;

    UnconfirmedTables(Mirror mirror, Set<Guid> switches) {
        for (FabricNode sw : mirror.switches()) {
            if (switches.contains(sw.guid()) && sw.asSwitch().certain()) {
                BitSet blocks = new BitSet();
                blocks.set(0, sw.asSwitch().lft().blockCount());
                pending.put(sw.guid(), blocks);
            }
        }
    }

    static List<Problem> addTo(List<Problem> problems, Mirror mirror) {
        Problem own = new Problem(Problem.Kind.TABLES_UNCONFIRMED, mirror.local(), DETAIL);
        return Stream.concat(Stream.of(own), problems.stream()).toList();
    }

    boolean any() {
        return outdated || !pending.isEmpty();
    }

    boolean hasSlice() {
        return !outdated && !pending.isEmpty();
    }

    /** Whether the tables must be read as they are, and planned for anew. */
    boolean areOutdated() {
        return outdated;
    }

    /** Call it before a sweep reads the tables that the mirror is not certain of. The plan may not be for those. */
    void follow(Mirror mirror, boolean readsAll) {
        outdated |= readsAll && !pending.isEmpty();
        pending.keySet()
                .removeIf(guid ->
                        !mirror.isSwitch(guid) || !mirror.node(guid).asSwitch().certain());
    }

    /** Returns the switches that did not answer. */
    Set<PortId> confirmSlice(SweepRun run) {
        Map<Guid, BitSet> slice = new LinkedHashMap<>();
        int blocks = 0;
        for (Map.Entry<Guid, BitSet> sw : pending.entrySet()) {
            if (blocks >= BLOCKS_PER_SLICE || slice.size() == SWITCHES_PER_SLICE) {
                break;
            }
            slice.put(sw.getKey(), sw.getValue());
            blocks += sw.getValue().cardinality();
        }
        failedSlices = confirm(run, slice) ? 0 : failedSlices + 1;
        outdated |= failedSlices >= MAX_FAILED_SLICES;
        return run.unfinished();
    }

    /** Reads what must be as believed for this plan to be written safely. */
    void confirmFor(SweepRun run, SubnetPlan plan) {
        if (hasSlice()) {
            Map<Guid, BitSet> needed = restsOnAll(run, plan)
                    ? pending
                    : LftFootprint.of(run.mirror(), plan.forwarding()::lft).orElse(pending);
            outdated |= !confirm(run, needed);
        }
    }

    /**
     * A link that comes up gives effect to any entry that names it, an adaptive switch is written whole, and drains or jobs
     * that are not known are inferred from all tables.
     */
    private static boolean restsOnAll(SweepRun run, SubnetPlan plan) {
        Mirror mirror = run.mirror();
        return plan.policy().links().unused() != null
                || plan.policy().jobs().running() == null
                || !AdaptiveSwitches.suspected(run).isEmpty()
                || mirror.switches().stream()
                        .flatMap(sw -> sw.ports().stream())
                        .anyMatch(port -> !port.isActive()
                                && port.peer() != null
                                && mirror.isSwitch(port.peer().node()));
    }

    /** Has the next reading of the mirror's tables take in all that were not confirmed. */
    void distrust(Mirror mirror) {
        pending.keySet().forEach(guid -> mirror.updateSwitch(guid, tables -> tables.withCertainty(false)));
    }

    /** The mirror holds only what was read, and the plan is made of that. */
    void noteReplanned() {
        pending.clear();
        outdated = false;
    }

    /** Returns whether all these blocks are as the mirror has them. It stops at the first that is not, or goes unanswered. */
    private boolean confirm(SweepRun run, Map<Guid, BitSet> wanted) {
        SmpSession session = run.session();
        List<Guid> switches =
                wanted.keySet().stream().filter(pending::containsKey).toList();
        int failures = session.failures().all().size();
        session.forEach(switches, guid -> {
            if (outdated || session.failures().all().size() > failures) {
                return;
            }
            BitSet unread = Objects.requireNonNull(pending.get(guid));
            LinearTable table = run.mirror().node(guid).asSwitch().lft();
            for (int block : Objects.requireNonNull(wanted.get(guid)).stream()
                    .filter(unread::get)
                    .toArray()) {
                session.get(new PortId(guid, 0), LftBlock.TYPE, block, answer -> {
                    if (agrees(table, block, answer)) {
                        unread.clear(block);
                    } else {
                        outdated = true;
                    }
                });
            }
        });
        boolean all = switches.stream()
                .noneMatch(guid -> Objects.requireNonNull(pending.get(guid)).intersects(wanted.get(guid)));
        pending.values().removeIf(BitSet::isEmpty);
        return all;
    }

    /** LID 0 and those above the top are never forwarded, whatever a switch shows for them. */
    private static boolean agrees(LinearTable table, int block, LftBlock answer) {
        int first = block * LftBlock.ENTRIES;
        int last = Math.min(first + LftBlock.ENTRIES - 1, table.top().value());
        for (int lid = Math.max(first, 1); lid <= last; lid++) {
            if (table.port(lid) != answer.port(lid - first)) {
                return false;
            }
        }
        return true;
    }
}
