package dev.heddle.sweep;

import dev.heddle.election.Election;
import dev.heddle.event.EventLog;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.transport.Transport;
import dev.heddle.membership.Membership;
import dev.heddle.partition.PartitionPolicy;
import dev.heddle.topology.Link;
import dev.heddle.topology.Topology;
import java.time.InstantSource;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The parts of a subnet that its sweeps work with.
 *
 * @param drained gives the links of a topology that operators want to carry nothing
 */
public record SweepContext(
        SweepSettings settings,
        Transport transport,
        Election election,
        EventLog events,
        Ticker ticker,
        InstantSource clock,
        Computation planning,
        Recollection stored,
        Membership membership,
        Supplier<PartitionPolicy> partitions,
        Function<Topology, Set<Link>> drained) {}
