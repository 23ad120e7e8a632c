package dev.heddle.model.topology;

import dev.heddle.ib.Guid;

/** One end of a cable by port GUID, as OpenSM names it. All ports of a switch have the GUID of its port 0. */
public record PortAddress(Guid guid, int number) {
    @Override
    public String toString() {
        return guid + ":" + number;
    }
}
