package dev.heddle.manager.sweep;

import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.history.History;
import dev.heddle.manager.mkey.HeldKeys;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.manager.state.PersistentState;
import dev.heddle.policy.aliases.AliasRegistry;
import dev.heddle.policy.groups.Membership;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * The parts of a subnet that its sweeps work with.
 *
 * @param inForce is set between sweeps alone, so that each sees one set of settings
 */
public record SweepContext(
        AtomicReference<SweepSettings> inForce,
        HeldKeys keys,
        NeighborMemory neighbors,
        Supplier<BadLinkSettings> badLinks,
        Transport transport,
        Election election,
        EventLog events,
        Ticker ticker,
        InstantSource clock,
        Computation planning,
        Executor idleTime,
        PersistentState stored,
        AliasRegistry aliases,
        History history) {

    SweepSettings settings() {
        return Objects.requireNonNull(inForce.get());
    }

    Membership membership() {
        return stored.membership();
    }
}
