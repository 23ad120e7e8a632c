package dev.heddle.ib.transport;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.port.Address;

/** A request from another port, complete up to its class's header. */
public record Incoming(Address from, Mad mad) {}
