package dev.heddle.plan.routing.engine.ftree;

/** Hands out, from a set of one switch's ports, one that has the least load, in turn among equals. */
final class LeastLoaded {
    private final int[] ports;
    private final int[] loadByPort;
    private int cursor;

    /** No port has less load than this. Loads only grow, so it stays true while others add to them. */
    private int floor;

    LeastLoaded(int[] ports, int[] loadByPort) {
        this.ports = ports;
        this.loadByPort = loadByPort;
    }

    /** Adds one to the load of a port, and returns its index in the set. */
    int take() {
        int least = Integer.MAX_VALUE;
        for (int tried = 0; tried < ports.length; tried++) {
            int index = cursor;
            cursor = index + 1 == ports.length ? 0 : index + 1;
            int load = loadByPort[ports[index]];
            if (load <= floor) {
                loadByPort[ports[index]] = load + 1;
                return index;
            }
            least = Math.min(least, load);
        }
        floor = least;
        return take();
    }

    /** Changes which of several equal ports comes next. */
    void skip(int places) {
        cursor = (cursor + places) % ports.length;
    }
}
