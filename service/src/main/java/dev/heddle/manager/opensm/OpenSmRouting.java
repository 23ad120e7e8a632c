package dev.heddle.manager.opensm;

import dev.heddle.format.LftDumpWriter;
import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.Plan;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import dev.heddle.plan.routing.engine.updown.DownUpEngine;
import dev.heddle.plan.routing.engine.updown.Roots;
import dev.heddle.plan.routing.engine.updown.TreeShape;
import dev.heddle.plan.routing.engine.updown.UpDownEngine;
import java.util.List;

/**
 * The routes, for OpenSM's file engine. That engine follows no change of the fabric, so another is named after it, which
 * takes over once the file is gone. OpenSM's minhop, updn and dnup keep every entry that they could have made.
 */
record OpenSmRouting(Snapshot snapshot, Plan plan, OpenSmFolder folder) {
    /** OpenSM's options give all ports of a kind one SL2VL table, which the tables of torus-2QoS are not. */
    static boolean canKeep(VlAssignment vls) {
        return vls.map().equals(new SlToVlMap.ByServiceLevel(vls.count()));
    }

    void add() {
        if (!canKeep(plan.routing().vls())) {
            folder.set("routing_engine", "torus-2QoS,nue");
            folder.set("qos", "TRUE");
            folder.note("ROUTES WILL MOVE: OpenSM cannot load the SL2VL tables of torus-2QoS, so it routes afresh. "
                    + "Give it torus_config, or it uses nue.");
            return;
        }
        folder.set(
                "lfts_file",
                folder.add(
                        OpenSmFolder.TABLES,
                        out -> LftDumpWriter.write(snapshot.topology(), snapshot.lids(), snapshot.fabric()::lft, out)));
        String engine = plan.routes().engine();
        List<Guid> roots =
                engine.equals(UpDownEngine.NAME) ? plan.routing().rationale().roots() : rootsOfTree();
        if (engine.equals(MinHopEngine.NAME) || engine.equals(DownUpEngine.NAME)) {
            follow(engine, "keeps each route that it allows");
        } else if (!roots.isEmpty()) {
            follow(UpDownEngine.NAME, "keeps each route that it allows");
            folder.set("root_guid_file", folder.addText("roots.conf", out -> {
                for (Guid root : roots) {
                    out.append(root + "\n");
                }
            }));
        } else {
            follow("nue", "makes all routes anew, so choose the moment");
            folder.note(
                    "OpenSM makes its own multicast trees, and does not check them for credit loops with these routes.");
        }
    }

    private void follow(String engine, String effect) {
        folder.set("routing_engine", "file," + engine);
        folder.note("Once the tables are removed, OpenSM's next heavy sweep logs ERR 6302 and uses " + engine
                + ", which " + effect + ".");
    }

    private List<Guid> rootsOfTree() {
        Destinations destinations = plan.routing().tables().destinations();
        TreeShape shape = TreeShape.of(new RoutingTask(destinations, plan.hops(), 1, Progress.IGNORED));
        return shape.isClean() ? Roots.guids(destinations.graph(), shape.roots()) : List.of();
    }
}
