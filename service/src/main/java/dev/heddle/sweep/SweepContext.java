package dev.heddle.sweep;

import dev.heddle.election.Election;
import dev.heddle.event.EventLog;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Transport;
import dev.heddle.membership.Membership;
import dev.heddle.state.PersistentState;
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
