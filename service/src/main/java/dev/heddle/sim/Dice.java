package dev.heddle.sim;

import java.util.SplittableRandom;

/** Choices that depend only on a seed and a key, and so not on the order in which they are made. */
final class Dice {
    private Dice() {}

    static long mix(long seed, long key) {
        return new SplittableRandom(seed ^ Long.rotateLeft(key * 0x9E37_79B9_7F4A_7C15L, 23)).nextLong();
    }

    static int below(int bound, long seed, long key) {
        return (int) Long.remainderUnsigned(mix(seed, key), bound);
    }
}
