package dev.heddle.model.topology;

import dev.heddle.ib.Guid;

/** Who made a node, and which chassis it is part of. */
public record Hardware(int vendorId, int deviceId, Guid systemImageGuid) {
    public static final Hardware UNKNOWN = new Hardware(0, 0, Guid.ZERO);
}
