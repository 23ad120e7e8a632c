package dev.heddle.manager.sweep;

import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.Layout;
import dev.heddle.manager.sweep.discover.TableReader;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.takeover.GroupReader;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.verify.Verdict;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The second half of a sweep that may not write, where a master's has its {@link MasterSweep}. */
final class ReadOnlySweep {
    private final SweepContext context;
    private final Publisher publisher;

    ReadOnlySweep(SweepContext context, Publisher publisher) {
        this.context = context;
        this.publisher = publisher;
    }

    /** Publishes the fabric, with the verdict on its tables if they are worth reading. The master's groups are read with them. */
    void observe(SweepRun run, Sweep sweep, List<Manager> managers, boolean withTables) {
        if (withTables) {
            sweep.enter(SweepPhase.READ_TABLES);
            TableReader tables = new TableReader(run.session(), run.mirror());
            tables.distrustAll();
            tables.readUncertain();
            managers.stream()
                    .filter(manager -> manager.isMaster() && manager.lid().isUnicast())
                    .findFirst()
                    .ifPresent(
                            master -> new GroupReader(context.transport(), run.mirror(), master.lid(), run::isRevoked)
                                    .readInto(context.membership()));
        }
        Fabric fabric = run.mirror().freeze();
        Layout layout = publisher.layoutOf(fabric);
        Verdict verdict = null;
        if (withTables && run.session().failures().all().isEmpty()) {
            sweep.enter(SweepPhase.VERIFY);
            verdict = ForeignVerdict.of(fabric, layout, context.transport(), managers, AdaptiveSwitches.suspected(run));
        }
        publish(run, fabric, layout, verdict);
    }

    /** Without a link there is nothing to be master of, and there may be another by the time that it returns. */
    void standAlone(SweepRun run, Fabric fabric, String reason) {
        ManagerState state = run.term().state();
        if (state == ManagerState.MASTER || state == ManagerState.STANDBY) {
            context.election().discover(run.term(), reason).ifPresent(run::continueIn);
        }
        publish(run, fabric, publisher.layoutOf(fabric), null);
    }

    private void publish(SweepRun run, Fabric fabric, Layout layout, @Nullable Verdict verdict) {
        publisher.publish(
                fabric, layout, null, new Assessment(false, verdict, List.of(), run.problems(), Set.of(), List.of()));
    }
}
