package dev.heddle.policy.aliases;

import com.google.common.cache.CacheBuilder;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.fabric.Alias;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** What is remembered of the aliases of ports that have left. The registry's monitor guards it. */
final class FormerAliases {
    /** Long enough for a host to restart and register its aliases again. */
    static final Duration RESERVED_FOR = Duration.ofHours(1);

    private static final int MAX_ENTRIES = 131_072;

    private record Reservation(Guid port, List<PKey> keys, long end) {}

    private final Ticker ticker;
    private final Map<Guid, Reservation> reservations = bounded();
    private final Map<Guid, Set<Integer>> blocksByPort = bounded();

    FormerAliases(Ticker ticker) {
        this.ticker = ticker;
    }

    private static <V> Map<Guid, V> bounded() {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumSize(MAX_ENTRIES)
                .<Guid, V>build()
                .asMap();
    }

    void reserve(Alias alias, List<PKey> keys) {
        reservations.put(alias.guid(), new Reservation(alias.port(), keys, ticker.nanos() + RESERVED_FOR.toNanos()));
    }

    void release(Guid guid) {
        reservations.remove(guid);
    }

    /** The P_Keys of the port that left with this alias, unless that was this port, or long ago. */
    List<PKey> keysNeededFor(Guid guid, Guid port) {
        Reservation held = reservations.get(guid);
        return held == null || held.port().equals(port) || held.end() - ticker.nanos() <= 0 ? List.of() : held.keys();
    }

    /** An adapter that was not reset may come back with these blocks as they were. */
    void noteBlocks(Guid port, Set<Integer> blocks) {
        blocksByPort.computeIfAbsent(port, any -> new TreeSet<>()).addAll(blocks);
    }

    Set<Integer> takeBlocks(Guid port) {
        return Objects.requireNonNullElse(blocksByPort.remove(port), Set.of());
    }
}
