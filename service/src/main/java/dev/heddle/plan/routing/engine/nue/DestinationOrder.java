package dev.heddle.plan.routing.engine.nue;

import dev.heddle.model.forwarding.Destinations;
import java.util.Random;

/**
 * The order in which destinations claim turns. Busy switches come first, and scattered: a run of neighbours would
 * settle all turns in their own favour, and leave a hot spot for everyone else.
 */
final class DestinationOrder {
    private static final long SEED = 1;

    private final Destinations destinations;
    private final int[] switches;
    private final int busyCount;
    private final int adapterCount;

    DestinationOrder(Destinations destinations, boolean[] busy) {
        this.destinations = destinations;
        adapterCount = (destinations.count() - busy.length) >> destinations.lmc();
        int[] scattered = new int[busy.length];
        Random random = new Random(SEED);
        for (int sw = 0; sw < busy.length; sw++) {
            int place = random.nextInt(sw + 1);
            scattered[sw] = scattered[place];
            scattered[place] = sw;
        }
        switches = new int[busy.length];
        int front = 0;
        int back = busy.length;
        for (int sw : scattered) {
            switches[busy[sw] ? front++ : --back] = sw;
        }
        busyCount = front;
    }

    /**
     * Where nearly all switches are busy, they compete for turns, and take them in rounds. Where many only forward, as
     * in a tree, it matters more that the adapters of one switch spread over the ways that lead there.
     */
    int[] adapters() {
        return isInRounds() ? inRounds() : bySwitch();
    }

    boolean isInRounds() {
        return 4 * busyCount > 3 * switches.length;
    }

    private int[] inRounds() {
        int[] adapters = new int[adapterCount];
        for (int round = 0, count = 0; count < adapterCount; round++) {
            for (int sw : switches) {
                if (round < destinations.adapterCount(sw)) {
                    adapters[count++] = adapter(sw, round);
                }
            }
        }
        return adapters;
    }

    private int[] bySwitch() {
        int[] adapters = new int[adapterCount];
        int count = 0;
        for (int sw : switches) {
            for (int i = 0; i < destinations.adapterCount(sw); i++) {
                adapters[count++] = adapter(sw, i);
            }
        }
        return adapters;
    }

    private int adapter(int sw, int index) {
        return destinations.firstAdapter(sw) + (index << destinations.lmc());
    }
}
