package dev.heddle.routing.repair;

import dev.heddle.forwarding.UnicastTables;
import java.util.Arrays;

/** How many entries differ between two sets of tables with the same rows and columns. */
public record Changes(long forAdapters, long forSwitches) {
    public static Changes between(UnicastTables before, UnicastTables after) {
        long forAdapters = 0;
        long forSwitches = 0;
        for (int sw = 0; sw < before.graph().switchCount(); sw++) {
            byte[] a = before.row(sw);
            byte[] b = after.row(sw);
            for (int at = nextDifference(a, b, 0); at < a.length; at = nextDifference(a, b, at + 1)) {
                forSwitches += before.destinations().isSwitch(at) ? 1 : 0;
                forAdapters += before.destinations().isSwitch(at) ? 0 : 1;
            }
        }
        return new Changes(forAdapters, forSwitches);
    }

    private static int nextDifference(byte[] a, byte[] b, int from) {
        int offset = Arrays.mismatch(a, from, a.length, b, from, b.length);
        return offset < 0 ? a.length : from + offset;
    }

    public long total() {
        return forAdapters + forSwitches;
    }
}
