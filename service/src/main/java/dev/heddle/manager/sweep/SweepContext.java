package dev.heddle.manager.sweep;

import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.state.PersistentState;
import dev.heddle.policy.groups.Membership;
import java.time.InstantSource;

/** The parts of a subnet that its sweeps work with. */
public record SweepContext(
        SweepSettings settings,
        Transport transport,
        Election election,
        EventLog events,
        Ticker ticker,
        InstantSource clock,
        Computation planning,
        PersistentState stored) {

    Membership membership() {
        return stored.membership();
    }
}
