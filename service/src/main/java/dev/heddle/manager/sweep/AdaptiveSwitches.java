package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.manager.sweep.discover.AdaptivityReader;
import dev.heddle.manager.sweep.discover.DiscoveryScope;
import dev.heddle.manager.sweep.program.Programmer;
import dev.heddle.model.fabric.Adaptivity;
import dev.heddle.model.fabric.FabricNode;
import java.util.List;

/**
 * When switches are asked whether they are adaptive, and what a master does about it. Some switches turn static on a Set
 * of their LFT. Nothing is published of what a vendor's Set would do, so none is sent.
 */
final class AdaptiveSwitches {
    private AdaptiveSwitches() {}

    /**
     * A repair asks new switches, and those that were silent once, perhaps because of the fault that it repairs. It never
     * waits for one that is known to be silent.
     */
    static void ask(SweepRun run, DiscoveryScope scope) {
        boolean afresh = scope.equals(DiscoveryScope.EVERYTHING);
        if (afresh) {
            which(run, Adaptivity.STILL_ADAPTIVE).forEach(sw -> mark(run, sw, Adaptivity.ADAPTIVE));
        }
        AdaptivityReader.read(
                run.session(),
                run.mirror(),
                was -> afresh || was == Adaptivity.UNANSWERED || (scope.everywhere() != null && was.mayBeAdaptive()));
    }

    /** Writes each adaptive switch's whole table, once until the next heavy sweep, and asks it again. */
    static void rewrite(SweepRun run, Programmer programmer) {
        List<Guid> adaptive = which(run, Adaptivity.ADAPTIVE);
        if (adaptive.isEmpty()) {
            return;
        }
        programmer.rewriteLfts(adaptive, sw -> mark(run, sw, Adaptivity.STILL_ADAPTIVE));
        AdaptivityReader.read(run.session(), run.mirror(), was -> was == Adaptivity.STILL_ADAPTIVE);
    }

    /** The switches whose LFTs may not show their routes. */
    static List<Guid> suspected(SweepRun run) {
        return run.mirror().switches().stream()
                .filter(sw -> sw.asSwitch().adaptivity().mayBeAdaptive())
                .map(FabricNode::guid)
                .toList();
    }

    private static List<Guid> which(SweepRun run, Adaptivity state) {
        return run.mirror().switches().stream()
                .filter(sw -> sw.asSwitch().adaptivity() == state)
                .map(FabricNode::guid)
                .toList();
    }

    private static void mark(SweepRun run, Guid sw, Adaptivity state) {
        run.mirror().updateSwitch(sw, tables -> tables.withAdaptivity(state));
    }
}
