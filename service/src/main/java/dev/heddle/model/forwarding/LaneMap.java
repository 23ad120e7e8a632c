package dev.heddle.model.forwarding;

/** A pure function that gives the SL2VL tables of all switches. */
@FunctionalInterface
public interface LaneMap {
    int SERVICE_LEVELS = 16;

    /** The lane on which a packet leaves a switch. Port 0 is the switch itself. */
    int lane(int sw, int inPort, int outPort, int serviceLevel);

    /** The usual map, the same at every port: each SL has the lane of its number, wrapping round. */
    record ByServiceLevel(int lanes) implements LaneMap {
        @Override
        public int lane(int sw, int inPort, int outPort, int serviceLevel) {
            return serviceLevel % lanes;
        }
    }
}
