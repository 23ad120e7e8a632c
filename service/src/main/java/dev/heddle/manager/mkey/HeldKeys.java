package dev.heddle.manager.mkey;

import com.google.common.cache.CacheBuilder;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The M_Key that each end port last showed. It is never stored: the ports are the record, and the settings say what they can
 * hold, so a change of keys has no state to lose in a crash. Any thread may use it.
 */
public final class HeldKeys {
    private static final int NEVER = -1;

    /**
     * @param agent port 0 for a switch
     * @param hidden whether the port showed its key to none that was tried; {@code key} is then the last that it did show
     * @param movedIn the epoch in which it last showed its rightful key
     * @param movedAt the port behind which it did so; absent for the manager's own
     */
    public record Held(
            PortId agent,
            long key,
            boolean hidden,
            int level,
            int movedIn,
            @Nullable PortId movedAt) {
        public boolean holds(long other) {
            return !hidden && key == other;
        }

        public boolean guardsGets() {
            return level >= ManagementKey.GUARDS_GETS;
        }

        @Override
        public String toString() {
            return "the M_Key of " + agent;
        }
    }

    private final Guid own;
    private final Supplier<ManagementKey> settings;
    private final Map<Guid, Held> byPort = CacheBuilder.newBuilder()
            .maximumSize(2L * Lid.LAST_UNICAST)
            .<Guid, Held>build()
            .asMap();

    /** Within an epoch, no other manager is thought to have given ports an older key. */
    private final AtomicInteger epoch = new AtomicInteger();

    /** The last {@code m-key} that a port showed as its own key; 0 for none. */
    private volatile long commonKey;

    public HeldKeys(Guid own, Supplier<ManagementKey> settings) {
        this.own = own;
        this.settings = settings;
    }

    public ManagementKey settings() {
        return settings.get();
    }

    public Guid ownPort() {
        return own;
    }

    public Optional<Held> of(Guid port) {
        return Optional.ofNullable(byPort.get(port));
    }

    /** A live view, by port GUID, with the ports that have left the fabric. */
    public Map<Guid, Held> all() {
        return Collections.unmodifiableMap(byPort);
    }

    /** Whether a port answered without its key, as it does at level 1 to a wrong one. */
    public static boolean isHidden(PortInfo info) {
        return info.get(PortInfo.M_KEY) == 0 && info.isSet(PortInfo.M_KEY_PROTECT_BITS);
    }

    /** Takes an end port's own PortInfo, as it was read through {@code place}. */
    public void note(Guid port, PortId agent, @Nullable PortId place, PortInfo info) {
        Held before = byPort.get(port);
        boolean hidden = isHidden(info);
        long key = hidden && before != null ? before.key() : info.get(PortInfo.M_KEY);
        if (!hidden && key != 0 && key == settings().value()) {
            commonKey = key;
        }
        int movedIn = before == null ? NEVER : before.movedIn();
        PortId movedAt = before == null ? null : before.movedAt();
        if (!hidden && key == settings().current().keyOf(port)) {
            movedIn = epoch.get();
            movedAt = place;
        } else if (!hidden && key != 0 && movedIn == epoch.get() && isTrusted(port, agent)) {
            expectOldKeys();
        }
        byPort.put(port, new Held(agent, key, hidden, info.get(PortInfo.M_KEY_PROTECT_BITS), movedIn, movedAt));
    }

    /** Whether hosts are known to have seen this {@code m-key}, which spoils it as the secret of keys for each port. */
    public boolean wasCommonKey(long secret) {
        return secret == commonKey;
    }

    private boolean isTrusted(Guid port, PortId agent) {
        return agent.number() == 0 || port.equals(own);
    }

    /** For when the settings or the master have changed, after which any port may hold any of the keys. */
    public void expectOldKeys() {
        epoch.incrementAndGet();
    }

    /** The best guess, for an SMP that is sent once. */
    public long keyFor(Guid port) {
        ManagementKey keys = settings();
        Held held = byPort.get(port);
        return keys.isOff() || held == null || held.key() == 0 ? keys.current().keyOf(port) : held.key();
    }

    /**
     * As {@link ManagementKey#keysOf}. A host sees every key that is tried on it, so one that has taken its new key cannot
     * get an old one by feigning not to know it. That holds only at the place where it took the key: the same GUID at
     * another may be the true port, whose new key went to a host that posed as it.
     */
    public List<Long> sourcesFor(Guid port, @Nullable PortId place) {
        List<Long> keys = settings().keysOf(port);
        Held held = byPort.get(port);
        return held != null
                        && held.movedIn() == epoch.get()
                        && (place == null || place.equals(held.movedAt()))
                        && !isTrusted(port, held.agent())
                ? keys.subList(0, 1)
                : keys;
    }

    /** Each key that may be tried on a port, the likeliest first. With null, on a port that is not known. */
    public List<Long> candidates(@Nullable Guid port) {
        if (port == null) {
            return settings().keysOfAnyPort().stream().distinct().toList();
        }
        List<Long> keys = new ArrayList<>(List.of(keyFor(port)));
        keys.addAll(sourcesFor(port, null));
        return keys.stream().distinct().toList();
    }

    /** Whether an SMP with this key may speak to the manager. An old one counts only until the manager's port has lost it. */
    public boolean admits(long key) {
        ManagementKey keys = settings();
        if (keys.value() == 0 || key == keys.current().keyOf(own)) {
            return true;
        }
        Held held = byPort.get(own);
        return key != 0 && (held == null ? keys.keysOf(own).contains(key) : held.holds(key));
    }
}
