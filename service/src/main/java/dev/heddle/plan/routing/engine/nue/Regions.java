package dev.heddle.plan.routing.engine.nue;

import dev.heddle.model.topology.HopMatrix;
import java.util.Arrays;

/**
 * Divides the switches into compact regions of equal size, one for each VL. Paths to and from one region mostly go
 * towards it and then away from it, so they block few of each other's turns.
 */
final class Regions {
    private Regions() {}

    /**
     * By switch and switch, the VL of their paths. It is the same both ways, since a connection has one SL: that of
     * one of the two regions, chosen so that all VLs get a like share.
     */
    static byte[][] vlsOfPairs(HopMatrix hops, int switches, int vls) {
        int[] regions = divide(hops, switches, vls);
        byte[][] byRegion = new byte[vls][switches];
        for (int region = 0; region < vls; region++) {
            for (int sw = 0; sw < switches; sw++) {
                int low = Math.min(region, regions[sw]);
                int high = Math.max(region, regions[sw]);
                byRegion[region][sw] = (byte) ((high - low) % 2 == 0 ? low : high);
            }
        }
        byte[][] pairs = new byte[switches][];
        for (int sw = 0; sw < switches; sw++) {
            pairs[sw] = byRegion[regions[sw]];
        }
        return pairs;
    }

    /** Each region is the free switches nearest to a seed, which is the free switch farthest from the last seed. */
    private static int[] divide(HopMatrix hops, int switches, int count) {
        int[] regions = new int[switches];
        long[] free = new long[switches];
        for (int sw = 0; sw < switches; sw++) {
            free[sw] = sw;
        }
        int taken = 0;
        for (int region = 0; region < count && taken < switches; region++) {
            int seed = (int) free[switches - 1];
            for (int i = taken; i < switches; i++) {
                int sw = (int) free[i];
                free[i] = (long) hops.between(seed, sw) << Integer.SIZE | sw;
            }
            Arrays.sort(free, taken, switches);
            for (int end = switches * (region + 1) / count; taken < end; taken++) {
                regions[(int) free[taken]] = region;
            }
        }
        return regions;
    }
}
