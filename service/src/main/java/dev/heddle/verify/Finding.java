package dev.heddle.verify;

import static java.util.stream.Collectors.joining;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One reason why tables are unsound, with a witness that can be followed on the fabric. */
public sealed interface Finding {
    /** The finding and its witness in one line. */
    default String describe() {
        return describe(Guid::toString);
    }

    /** @param names gives the words for a node or port GUID */
    String describe(Function<Guid, String> names);

    /**
     * A path that does not arrive.
     *
     * @param source a port GUID, as is the destination
     * @param lidOffset how far the LID in question is above the destination's base LID
     * @param path each switch on the way and the port that its table names; the last is at fault
     */
    record DeadEnd(Guid source, Guid destination, int lidOffset, List<PortId> path, DeadEnd.Cause cause)
            implements Finding {
        public enum Cause {
            NO_ENTRY("has no entry"),
            NO_CABLE("names a port that leads to no other node"),
            WRONG_PORT("delivers to another port");

            private final String text;

            Cause(String text) {
                this.text = text;
            }
        }

        @Override
        public String describe(Function<Guid, String> names) {
            PortId last = path.get(path.size() - 1);
            String way = path.size() == 1
                    ? ""
                    : " after " + chain(path.subList(0, path.size() - 1), port -> name(port, names)) + ",";
            return names.apply(source) + " cannot reach " + names.apply(destination) + ":" + way + " switch "
                    + names.apply(last.node()) + " " + cause.text
                    + (cause == Cause.NO_ENTRY ? "" : " (" + last.number() + ")");
        }
    }

    /**
     * A path that never ends.
     *
     * @param approach the switches and out ports before the loop
     * @param loop the switches and out ports that repeat
     */
    record ForwardingLoop(Guid source, Guid destination, int lidOffset, List<PortId> approach, List<PortId> loop)
            implements Finding {
        @Override
        public String describe(Function<Guid, String> names) {
            return "packets from " + names.apply(source) + " to " + names.apply(destination) + " circle through "
                    + chain(loop, port -> name(port, names));
        }
    }

    /** Channels that can each wait for credits of the next, and the last for those of the first. */
    record CreditLoop(List<Channel> cycle) implements Finding {
        @Override
        public String describe(Function<Guid, String> names) {
            return "credit loop through " + chain(cycle, channel -> channel.describe(names));
        }
    }

    /** Traffic is mapped to a VL that its link does not run, so it is dropped. */
    record MissingVl(Channel channel, int serviceLevel, int vlsRunning) implements Finding {
        @Override
        public String describe(Function<Guid, String> names) {
            return "SL " + serviceLevel + " is mapped to " + channel.describe(names) + ", where only VLs below "
                    + vlsRunning + " run";
        }
    }

    /**
     * A multicast tree that is no tree, or does not serve exactly its members.
     *
     * @param mlid absent for the routing's flood tree
     */
    record BrokenTree(@Nullable Lid mlid, BrokenTree.Cause cause, PortId port) implements Finding {
        public enum Cause {
            CYCLE("closes a cycle at"),
            ONE_WAY("forwards in only one direction at"),
            STRAY_PORT("forwards to neither a switch nor a receiver at"),
            MEMBER_MISSED("does not join all other members to"),
            BEYOND_CAPACITY("does not fit the multicast table of");

            private final String text;

            Cause(String text) {
                this.text = text;
            }
        }

        @Override
        public String describe(Function<Guid, String> names) {
            return (mlid == null ? "the flood tree " : "the tree of MLID " + mlid + " ") + cause.text + " "
                    + name(port, names);
        }
    }

    /** One VL of one direction of a cable. */
    record Channel(PortId from, PortId to, int vl) {
        String describe(Function<Guid, String> names) {
            return name(from, names) + " VL" + vl;
        }
    }

    private static String name(PortId port, Function<Guid, String> names) {
        return names.apply(port.node()) + "[" + port.number() + "]";
    }

    private static <T> String chain(List<T> steps, Function<T, String> words) {
        return steps.stream().map(words).collect(joining(" -> "));
    }
}
