package dev.heddle.web.rpc;

import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.PortId;
import dev.heddle.util.change.ChangeOptions;
import java.util.List;

/** What every change through the API does before and after its own work. */
public final class Edits {
    private static final int PORTS_IN_AN_EVENT = 16;

    private Edits() {}

    /** Refuses the change, naming the master, unless this manager may make it. */
    public static ChangeOptions begin(Subnet subnet, boolean validateOnly, String etag) {
        subnet.requireMaster();
        return new ChangeOptions(validateOnly, etag);
    }

    /** Adds the event that says who changed what, unless the change was only validated. */
    public static void record(Subnet subnet, ChangeOptions options, String what, List<PortId> ports) {
        if (!options.validateOnly()) {
            subnet.events()
                    .add(
                            EventType.CHANGE,
                            what,
                            ports.stream().limit(PORTS_IN_AN_EVENT).toList(),
                            Caller.name());
        }
    }
}
