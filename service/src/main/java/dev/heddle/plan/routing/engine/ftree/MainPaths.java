package dev.heddle.plan.routing.engine.ftree;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.engine.updown.TreeShape;
import java.util.Arrays;

/**
 * Gives each adapter a path from the top of the tree down to it, with as few others on each cable as can be. On a
 * full tree this is D-mod-k (Zahavi, 2010). Where a switch has more destinations than its uplinks can share evenly,
 * the last few get no path above it, and their sources spread over all uplinks instead of doubling the load of one.
 */
final class MainPaths {
    /**
     * Where each destination's path crosses one level.
     *
     * @param via the switch; the count of switches if the path does not cross this level
     * @param plane that switch's plane; the count of planes if there is none
     * @param ordinal the destination's number among those of that plane, or among those that are spread
     * @param down the channel by which the path leaves that switch, unless it ends there
     * @param inPlane by plane, how many paths cross it
     */
    record Level(int[] via, int[] plane, int[] ordinal, int[] down, int[] inPlane) {}

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final Planes planes;

    /** From the level below the lowest to the one above the highest, so that every switch has both neighbours. */
    private final Level[] levels;

    MainPaths(Destinations destinations, TreeShape shape, Planes planes, int[] adapters) {
        this.destinations = destinations;
        this.graph = destinations.graph();
        this.planes = planes;
        levels = new Level[shape.levelCount() + 2];
        Arrays.setAll(levels, level -> emptyLevel());
        for (int offset = 0; offset < 1 << destinations.lmc(); offset++) {
            for (int adapter : adapters) {
                int sw = destinations.switchOf(adapter);
                at(shape.heights()[sw]).via[adapter + offset] = sw;
                at(shape.heights()[sw]).plane[adapter + offset] = planes.of(sw);
            }
            for (int height = 0; height < shape.levelCount(); height++) {
                new Climb(at(height), at(height + 1), offset).extend(adapters);
            }
        }
        for (Level level : levels) {
            for (int plane : level.plane) {
                level.inPlane[plane]++;
            }
        }
    }

    private Level emptyLevel() {
        int count = destinations.count();
        Level level =
                new Level(new int[count], new int[count], new int[count], new int[count], new int[planes.count() + 1]);
        Arrays.fill(level.via, graph.switchCount());
        Arrays.fill(level.plane, planes.count());
        return level;
    }

    /** The LIDs of all adapters. */
    int count() {
        return destinations.count() - graph.switchCount();
    }

    Level at(int height) {
        return levels[height + 1];
    }

    /** Takes the paths of one LID of every adapter up by one level. */
    private final class Climb {
        private final Level from;
        private final Level to;
        private final int offset;
        private final int[] onChannel = new int[graph.channelCount()];
        private final int[] inPlane = new int[planes.count()];
        private final int[] onSwitch = new int[graph.switchCount()];
        private int spread;

        Climb(Level from, Level to, int offset) {
            this.from = from;
            this.to = to;
            this.offset = offset;
        }

        void extend(int[] adapters) {
            int[] quota = new int[graph.switchCount() + 1];
            for (int adapter : adapters) {
                quota[from.via[adapter + offset]]++;
            }
            quota[graph.switchCount()] = 0;
            for (int sw = 0; sw < graph.switchCount(); sw++) {
                int uplinks = planes.uplinks(sw).length;
                quota[sw] = uplinks == 0 ? 0 : quota[sw] - (quota[sw] > uplinks ? quota[sw] % uplinks : 0);
            }
            for (int adapter : adapters) {
                int destination = adapter + offset;
                if (quota[from.via[destination]]-- > 0) {
                    climb(destination);
                } else if (to.via[destination] == graph.switchCount()) {
                    to.ordinal[destination] = offset + spread++;
                }
            }
        }

        private void climb(int destination) {
            int sw = from.via[destination];
            int[] uplinks = planes.uplinks(sw);
            int best = 0;
            for (int i = 1; i < uplinks.length; i++) {
                best = isLessUsed(uplinks[i], uplinks[best]) ? i : best;
            }
            onChannel[uplinks[best]]++;
            onSwitch[graph.target(uplinks[best])]++;
            to.ordinal[destination] = inPlane[planes.of(graph.target(uplinks[best]))]++;
            // Every LID of a port makes the same first choice, so moving on by the offset sets their paths apart.
            int channel = uplinks[sw == destinations.switchOf(destination) ? (best + offset) % uplinks.length : best];
            to.via[destination] = graph.target(channel);
            to.plane[destination] = planes.of(graph.target(channel));
            to.down[destination] = graph.reverse(channel);
        }

        /** Among equal cables, the emptier plane wins: its share of every source's uplinks is the less used. */
        private boolean isLessUsed(int channel, int other) {
            if (onChannel[channel] != onChannel[other]) {
                return onChannel[channel] < onChannel[other];
            }
            int plane = planes.of(graph.target(channel));
            int otherPlane = planes.of(graph.target(other));
            return plane == otherPlane
                    ? onSwitch[graph.target(channel)] < onSwitch[graph.target(other)]
                    : (long) inPlane[plane] * planes.capacity(otherPlane)
                            < (long) inPlane[otherPlane] * planes.capacity(plane);
        }
    }
}
