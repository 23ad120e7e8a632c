package dev.heddle.manager.event;

import dev.heddle.model.topology.PortId;
import java.time.Instant;
import java.util.List;

/**
 * One thing that happened.
 *
 * @param sequence counts a subnet's events from 1, without gaps
 * @param message may quote node descriptions, so it is untrusted text
 * @param ports the ports concerned; number 0 stands for a node as a whole
 * @param actor who made the change through the API; empty for what the manager or the fabric did
 */
public record Event(long sequence, Instant time, EventType type, String message, List<PortId> ports, String actor) {}
