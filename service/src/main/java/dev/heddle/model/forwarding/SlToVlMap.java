package dev.heddle.model.forwarding;

/** A pure function that gives the SL2VL tables of all switches. */
@FunctionalInterface
public interface SlToVlMap {
    int SERVICE_LEVELS = 16;

    /** The VL on which a packet leaves a switch. Port 0 is the switch itself. */
    int vl(int sw, int inPort, int outPort, int serviceLevel);

    /** The bit that may be set in any path's SL to move the path to VLs of a second QoS level; 0 if there is none. */
    default int qosBit() {
        return 0;
    }

    /** The usual map, the same at every port: each SL has the VL of its number, wrapping round. */
    record ByServiceLevel(int vls) implements SlToVlMap {
        @Override
        public int vl(int sw, int inPort, int outPort, int serviceLevel) {
            return serviceLevel % vls;
        }
    }
}
