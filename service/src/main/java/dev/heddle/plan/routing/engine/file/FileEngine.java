package dev.heddle.plan.routing.engine.file;

import dev.heddle.format.LftDump;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import org.jspecify.annotations.Nullable;

/** Takes its tables from a dump, matching switches and ports by GUID. What the dump lacks is completed around them. */
public record FileEngine(@Nullable LftDump dump) implements Engine {
    public static final String NAME = "file";

    @Override
    public Routes route(RoutingTask task) {
        if (dump == null) {
            throw new UnfitFabricException("it has no tables to load: give it a file with --lfts-file");
        }
        Topology topology = task.graph().topology();
        int switches = task.graph().switchCount();
        long covered = topology.switches().stream()
                .filter(sw -> dump.tables().containsKey(sw.guid()))
                .count();
        if (2 * covered < switches) {
            throw new UnfitFabricException("the file is for another fabric: it has tables for " + covered + " of the "
                    + switches + " switches");
        }
        if (switches > 0 && dump.lidsIn(topology).ranges().isEmpty()) {
            throw new UnfitFabricException("neither the file nor the fabric says which port has which LID");
        }
        int lmc = dump.lmcIn(topology);
        if (lmc != task.destinations().lmc()) {
            throw new UnfitFabricException("the file is for LMC " + lmc + ", not "
                    + task.destinations().lmc());
        }
        String explanation = "Loaded the tables of " + covered + " of " + switches + " switches from the file.";
        return new Routes(
                dump.tablesFor(task.destinations()), VlAssignment.SINGLE, null, new Rationale(NAME, explanation));
    }
}
