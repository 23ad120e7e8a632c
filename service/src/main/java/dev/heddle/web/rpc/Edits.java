package dev.heddle.web.rpc;

import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import java.util.List;

/** What every change through the API does before and after its own work. */
public final class Edits {
    private Edits() {}

    /** Refuses the change, naming the master, unless this manager may make it. */
    public static ChangeOptions begin(Subnet subnet, boolean validateOnly, String etag) {
        subnet.requireMaster();
        return options(subnet, validateOnly, etag);
    }

    /** For a change that needs no master. */
    static ChangeOptions options(Subnet subnet, boolean validateOnly, String etag) {
        return new ChangeOptions(validateOnly, etag, subnet.history().auditor(Caller.name()));
    }

    /** Adds the audit entry of an order that stores nothing, unless it was only validated. A stored change writes its own. */
    public static void record(Subnet subnet, ChangeOptions options, String what, List<PortId> ports) {
        if (!options.validateOnly()) {
            subnet.events().add(EventType.CHANGE, what, ports, Caller.name());
        }
    }
}
