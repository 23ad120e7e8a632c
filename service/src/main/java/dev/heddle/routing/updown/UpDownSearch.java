package dev.heddle.routing.updown;

import dev.heddle.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds up/down paths to 64 target switches at once, a bit each. A table cannot tell where a packet came from,
 * so a switch that some path enters on its way down must send all of that target's packets down.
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
            }
        }
        long any = 0;
        for (int sw = 0; sw < level.length; sw++) {
            level[sw] = (level[sw] | behind(orientation.downs(sw), nearer)) & ~reachable[sw];
            reachable[sw] |= level[sw];
            any |= level[sw];
        }
        downwards.add(level);
        return any != 0;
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
            if (down != 0) {
                descend(orientation.downs(sw), down, downwards.get(hops - 1));
            }
            long up = ascend(ups, open & ~mustDescend[sw], chosen.get(hops - 1));
            chosen.get(hops)[sw] = down | up;
            open &= ~(down | up);
        }
    }

    private void descend(int[] channels, long targets, long[] nearer) {
        for (int channel : channels) {
            int next = graph.target(channel);
            allowed[channel] |= targets & nearer[next];
            mustDescend[next] |= targets & nearer[next];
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
