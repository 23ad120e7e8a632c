package dev.heddle.plan.routing.engine.updown;

import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds up/down paths to 64 target switches at once, a bit each. A table cannot tell where a packet came from,
 * so a switch that some path enters on its way down must send all of that target's packets down. That would cost
 * a switch with a cable turned over all its other uplinks, so paths through such a valley are few and a last resort.
 */
final class UpDownSearch {
    private final Orientation orientation;
    private final SwitchGraph graph;
    private final long[] allowed;

    /** By hops, then switch: the targets at that distance on paths that only go down. */
    private final List<long[]> downwards = new ArrayList<>();

    /** By hops, then switch: the targets at that distance on the paths that were chosen. */
    private final List<long[]> chosen = new ArrayList<>();

    private final long[] reachable;
    private final long[] mustDescend;

    /** By switch, the targets to which its shortest way down climbs no cable that is turned over. */
    private final long[] direct;

    UpDownSearch(Orientation orientation, int firstTarget) {
        this.orientation = orientation;
        graph = orientation.graph();
        allowed = new long[graph.channelCount()];
        mustDescend = new long[graph.switchCount()];
        long[] targets = new long[graph.switchCount()];
        for (int target = firstTarget; target < Math.min(targets.length, firstTarget + Long.SIZE); target++) {
            targets[target] = 1L << target;
        }
        downwards.add(targets);
        chosen.add(targets);
        reachable = targets.clone();
        direct = targets.clone();
    }

    long[] allowedChannels() {
        boolean grew = true;
        while (grew) {
            grew = descendOneMore();
        }
        for (int sw : orientation.order()) {
            choose(sw);
        }
        for (int spur : orientation.spurs()) {
            allowed[graph.reverse(spur)] = chosen.get(0)[graph.source(spur)];
        }
        for (int spur : orientation.spurs()) {
            allowed[spur] = nearerAt(spur) & ~entering(graph.source(spur));
        }
        return allowed;
    }

    private boolean descendOneMore() {
        long[] nearer = downwards.get(downwards.size() - 1);
        long[] level = new long[nearer.length];
        if (downwards.size() == 1) {
            for (int spur : orientation.spurs()) {
                level[graph.target(spur)] |= nearer[graph.source(spur)];
                direct[graph.target(spur)] |= nearer[graph.source(spur)];
            }
        }
        long any = 0;
        for (int sw = 0; sw < level.length; sw++) {
            level[sw] |= descendFrom(sw, nearer);
            reachable[sw] |= level[sw];
            any |= level[sw];
        }
        downwards.add(level);
        return any != 0;
    }

    private long descendFrom(int sw, long[] nearer) {
        long targets = 0;
        long directly = 0;
        for (int channel : orientation.downs(sw)) {
            int next = graph.target(channel);
            targets |= nearer[next];
            directly |= orientation.climbs(sw, next) ? 0 : nearer[next] & direct[next];
        }
        direct[sw] |= directly & ~reachable[sw];
        return targets & ~reachable[sw];
    }

    private void choose(int sw) {
        int[] ups = orientation.ups(sw);
        reachable[sw] |= behind(ups, reachable);
        long open = reachable[sw] & ~chosen.get(0)[sw];
        for (int hops = 1; open != 0; hops++) {
            if (hops == chosen.size()) {
                chosen.add(new long[reachable.length]);
            }
            long down = hops < downwards.size() ? downwards.get(hops)[sw] & open : 0;
            long up = ascend(ups, open & ~mustDescend[sw], chosen.get(hops - 1));
            if (down != 0) {
                long served = up | descend(sw, down, downwards.get(hops - 1));
                descendByValley(sw, down & ~served, downwards.get(hops - 1));
            }
            chosen.get(hops)[sw] = down | up;
            open &= ~(down | up);
        }
    }

    /** Returns the targets that need no valley. */
    private long descend(int sw, long targets, long[] nearer) {
        long found = 0;
        for (int channel : orientation.downs(sw)) {
            int next = graph.target(channel);
            long onward = targets & nearer[next] & (orientation.climbs(next, sw) ? direct[next] : targets);
            allowed[channel] |= onward;
            mustDescend[next] |= onward;
            found |= onward;
        }
        return found;
    }

    /** Each target goes through one neighbour alone: the earliest, which has the most cables turned over. */
    private void descendByValley(int sw, long targets, long[] nearer) {
        int[] downs = orientation.downs(sw);
        long open = targets;
        for (int i = 0; i < downs.length && open != 0; i++) {
            int next = graph.target(downs[i]);
            allowed[downs[i]] |= open & nearer[next];
            mustDescend[next] |= open & nearer[next];
            if (i + 1 == downs.length || graph.target(downs[i + 1]) != next) {
                open &= ~nearer[next];
            }
        }
    }

    private long ascend(int[] channels, long targets, long[] nearer) {
        long found = 0;
        for (int channel : channels) {
            long onward = targets & nearer[graph.target(channel)];
            allowed[channel] |= onward;
            found |= onward;
        }
        return found;
    }

    private long behind(int[] channels, long[] bySwitch) {
        long targets = 0;
        for (int channel : channels) {
            targets |= bySwitch[graph.target(channel)];
        }
        return targets;
    }

    private long nearerAt(int channel) {
        long targets = 0;
        long passed = 0;
        for (long[] level : chosen) {
            targets |= level[graph.source(channel)] & passed;
            passed |= level[graph.target(channel)];
        }
        return targets;
    }

    private long entering(int sw) {
        long targets = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            targets |= allowed[graph.reverse(channel)];
        }
        return targets;
    }
}
