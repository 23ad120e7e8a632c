package dev.heddle.model.forwarding;

/** A pure function that gives the SL2VL tables of all switches. */
@FunctionalInterface
public interface SlToVlMap {
    int SERVICE_LEVELS = 16;

    /** The VL on which a packet leaves a switch. Port 0 is the switch itself. */
    int vl(int sw, int inPort, int outPort, int serviceLevel);

    /** The usual map, the same at every port: each SL has the VL of its number, wrapping round. */
    record ByServiceLevel(int vls) implements SlToVlMap {
        @Override
        public int vl(int sw, int inPort, int outPort, int serviceLevel) {
            return serviceLevel % vls;
        }
    }
}
