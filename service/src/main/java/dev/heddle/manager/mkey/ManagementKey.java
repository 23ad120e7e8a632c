package dev.heddle.manager.mkey;

import dev.heddle.ib.Guid;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The M_Keys that ports are to demand of whoever configures them, and those that they may still hold.
 *
 * @param protectionLevel as configured: 0 guards Sets; 1 also hides the key from Gets; 2 and 3 guard Gets as well
 * @param leaseSeconds how long after a violation a port that hears nothing from its manager drops its guard; 0 for never
 */
public record ManagementKey(
        KeySecret current, int protectionLevel, int leaseSeconds, List<KeySecret> previous, ListedKeys listed) {
    public static final int HIDES_KEY = 1;
    public static final int GUARDS_GETS = 2;
    public static final ManagementKey NONE = new ManagementKey(0, 0, 0);

    /** Each costs a timeout at a port that does not answer. */
    private static final int MAX_PREVIOUS = 4;

    public ManagementKey {
        if (protectionLevel < 0 || protectionLevel > 3) {
            throw new IllegalArgumentException("the M_Key protection level runs from 0 to 3, not " + protectionLevel);
        }
        if (leaseSeconds < 0 || leaseSeconds > 0xFFFF) {
            throw new IllegalArgumentException("the M_Key lease runs from 0 to 65535 seconds, not " + leaseSeconds);
        }
        if (previous.size() > MAX_PREVIOUS) {
            throw new IllegalArgumentException("previous-m-keys: at most " + MAX_PREVIOUS + " can be listed");
        }
        if (current.isPerPort()
                && (previous.contains(KeySecret.common(current.value()))
                        || listed.byPort().containsValue(current.value()))) {
            throw new IllegalArgumentException(
                    "m-key: ports have held this very key, so their hosts could derive every other; m-key-per-port needs a new one");
        }
    }

    /** One key for all ports. */
    public ManagementKey(long value, int protectionLevel, int leaseSeconds) {
        this(KeySecret.common(value), protectionLevel, leaseSeconds, List.of(), ListedKeys.NONE);
    }

    public long value() {
        return current.value();
    }

    /**
     * The level that ports get. Keys for each port are of no use at level 0, where anyone reads them. Where Gets are guarded
     * they need a lease, since a port cannot be asked for the GUID from which its key follows, and a moved one would be lost.
     */
    public int levelInForce() {
        if (!current.isPerPort()) {
            return value() == 0 ? 0 : protectionLevel;
        }
        return leaseSeconds == 0 ? HIDES_KEY : Math.max(HIDES_KEY, protectionLevel);
    }

    /** Whether a port must be known by its place before it can be read. */
    public boolean needsNeighbors() {
        return current.isPerPort() && levelInForce() >= GUARDS_GETS;
    }

    /** As {@link #needsNeighbors}, or ports may still be so guarded by an old key, whose level is not known. */
    public boolean mayNeedNeighbors() {
        return needsNeighbors() || !listed.isEmpty() || previous.stream().anyMatch(KeySecret::isPerPort);
    }

    /** Whether any key that a port may hold depends on its GUID. */
    public boolean dependsOnGuid() {
        return !listed.isEmpty() || secrets().anyMatch(KeySecret::isPerPort);
    }

    public boolean hasOldKeys() {
        return !previous.isEmpty() || !listed.isEmpty();
    }

    /** Whether there is no key to give or to try. */
    public boolean isOff() {
        return value() == 0 && !hasOldKeys();
    }

    /** The keys that a port may hold, its rightful one first. A position means the same source for every port. */
    public List<Long> keysOf(Guid port) {
        List<Long> keys = new ArrayList<>(previous.size() + 2);
        keys.add(current.keyOf(port));
        previous.forEach(secret -> keys.add(secret.keyOf(port)));
        if (!listed.isEmpty()) {
            keys.add(listed.byPort().getOrDefault(port, keys.get(0)));
        }
        return keys;
    }

    /** As {@link #keysOf}, with 0 in place of each key that belongs to one port. */
    public List<Long> keysOfAnyPort() {
        return secrets().map(KeySecret::keyOfAnyPort).toList();
    }

    /** Whether only that port's host, or whoever has a secret of keys for each port, can know this key. */
    public boolean isDerivedFor(Guid port, long key) {
        return secrets().anyMatch(secret -> secret.isPerPort() && secret.keyOf(port) == key);
    }

    private Stream<KeySecret> secrets() {
        return Stream.concat(Stream.of(current), previous.stream());
    }

    @Override
    public String toString() {
        return value() == 0 ? "no M_Key" : current + " at protection level " + levelInForce();
    }
}
