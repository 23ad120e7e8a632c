package dev.heddle.plan.routing.repair;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.completion.Forest;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** How the switches and cables of a fabric correspond to those that it had before. */
final class Rewiring {
    private final SwitchGraph before;
    private final SwitchGraph now;
    private final int[] formerSwitch;
    private final int[] formerChannel;
    private final BitSet gained = new BitSet();
    private final BitSet lost = new BitSet();
    private final BitSet slowed = new BitSet();
    private final BitSet quickened = new BitSet();

    Rewiring(SwitchGraph before, SwitchGraph now) {
        this.before = before;
        this.now = now;
        formerSwitch = new int[now.switchCount()];
        Arrays.setAll(formerSwitch, sw -> before.indexOf(now.node(sw).guid()));
        formerChannel = new int[now.channelCount()];
        BitSet kept = new BitSet(before.channelCount());
        for (int channel = 0; channel < formerChannel.length; channel++) {
            formerChannel[channel] = match(channel);
            compare(channel, formerChannel[channel], kept);
        }
        lost.set(0, before.channelCount());
        lost.andNot(kept);
    }

    private void compare(int channel, int former, BitSet kept) {
        if (former == NONE) {
            gained.set(channel);
            return;
        }
        kept.set(former);
        if (now.gbps(channel) != before.gbps(former)) {
            (now.gbps(channel) < before.gbps(former) ? slowed : quickened).set(channel);
        }
    }

    private int match(int channel) {
        int source = formerSwitch[now.source(channel)];
        int former = source == NONE ? NONE : before.channel(source, now.port(channel));
        return former != NONE
                        && before.target(former) == formerSwitch[now.target(channel)]
                        && before.targetPort(former) == now.targetPort(channel)
                ? former
                : NONE;
    }

    /** Whether at most hosts came and went, so that switches and channels have the numbers and rates that they had. */
    boolean isNone() {
        return gained.isEmpty() && lost.isEmpty() && slowed.isEmpty() && quickened.isEmpty() && hasSameSwitches();
    }

    boolean addsAnything() {
        return !grown().isEmpty() || Arrays.stream(formerSwitch).anyMatch(former -> former == NONE);
    }

    private boolean hasSameSwitches() {
        return before.switchCount() == now.switchCount()
                && Arrays.stream(formerSwitch).noneMatch(former -> former == NONE);
    }

    /** The index that a switch had; {@link SwitchGraph#NONE} for a new one. */
    int formerSwitch(int sw) {
        return formerSwitch[sw];
    }

    /** The channels that are new, or faster than they were. */
    BitSet grown() {
        BitSet grown = (BitSet) gained.clone();
        grown.or(quickened);
        return grown;
    }

    BitSet slowed() {
        return (BitSet) slowed.clone();
    }

    /** Those of these channels that were there, at the rate that they have now. */
    BitSet unchangedAmong(BitSet channels) {
        BitSet unchanged = (BitSet) channels.clone();
        unchanged.andNot(grown());
        unchanged.andNot(slowed);
        return unchanged;
    }

    /** How many of the former channels are gone or slower. */
    int losses() {
        return lost.cardinality() + slowed.cardinality();
    }

    /** The ports of a switch that no longer lead where they did. */
    BitSet lostPorts(int sw) {
        BitSet ports = new BitSet();
        for (int channel = before.firstChannel(formerSwitch[sw]);
                channel < before.endChannel(formerSwitch[sw]);
                channel++) {
            ports.set(before.port(channel), lost.get(channel));
        }
        return ports;
    }

    Forest remainsOf(SpanningTree tree) {
        return Forest.of(now, channel -> formerChannel[channel] != NONE && tree.contains(formerChannel[channel]));
    }

    /** Every path keeps its SL; those of a new switch get SL 0. */
    VlAssignment carryOver(VlAssignment vls) {
        if (vls.serviceLevels().length == 0 || hasSameSwitches()) {
            return vls;
        }
        byte[][] sls = new byte[formerSwitch.length][formerSwitch.length];
        int[] known = IntStream.range(0, sls.length)
                .filter(sw -> formerSwitch[sw] != NONE)
                .toArray();
        for (int from : known) {
            for (int to : known) {
                sls[from][to] = vls.serviceLevels()[formerSwitch[from]][formerSwitch[to]];
            }
        }
        return new VlAssignment(vls.count(), sls, vls.map());
    }
}
