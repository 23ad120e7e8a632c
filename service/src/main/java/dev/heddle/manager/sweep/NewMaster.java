package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.sweep.discover.TableReader;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.plan.SubnetPlan;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The way from an election to the first plan of a term, in the order that serves hosts soonest. The sweep's thread owns it. */
final class NewMaster {
    private final SweepContext context;
    private final Publisher publisher;
    private final Elector elector;
    private final StandbyCopy copy;
    private final StandbyPlan plan;
    private final EarlyService early;
    private final UnreadTables unreadTables = new UnreadTables();
    private long triedTerm = -1;
    private long greetedTerm = -1;

    NewMaster(SweepContext context, Publisher publisher, Elector elector) {
        this.context = context;
        this.publisher = publisher;
        this.elector = elector;
        copy = new StandbyCopy(context);
        plan = new StandbyPlan(context);
        early = new EarlyService(context, publisher, copy);
    }

    void noteCaller(Guid port) {
        copy.noteCaller(port);
    }

    /** A standby has published a survey that it began at this time. */
    void noteSurvey(long begunAt) {
        copy.noteSurvey(publisher.snapshot(), begunAt);
        plan.follow(publisher.snapshot());
    }

    EarlyService early() {
        return early;
    }

    /** Holds the election on a standby's survey, and if that is won serves hosts from it. A whole discovery must follow. */
    void takeOverOnSurvey(SweepRun run, Sweep sweep) {
        ManagerState state = run.term().state();
        List<Manager> known = elector.managers();
        if ((state != ManagerState.DISCOVERING && state != ManagerState.MASTER)
                || triedTerm == run.term().number()
                || !copy.isRecent()
                || !copy.knowsAll(known)) {
            return;
        }
        triedTerm = run.term().number();
        sweep.enter(SweepPhase.DISCOVER);
        if (!copy.refresh(run, publisher.snapshot(), known) || !early.isWanted(run.mirror())) {
            return;
        }
        sweep.enter(SweepPhase.ELECT);
        boolean won = elector.hold(run) == Elector.Outcome.WRITE;
        triedTerm = run.term().number();
        if (won && copy.knowsAll(known)) {
            greet(run);
            sweep.enter(SweepPhase.CONFIGURE_PORTS);
            run.allowWrites(true);
            early.beginOnSurvey(run);
            run.allowWrites(false);
        }
    }

    private void greet(SweepRun run) {
        if (greetedTerm != run.term().number()) {
            greetedTerm = run.term().number();
            elector.acknowledgeHandover(run.term());
        }
        context.stored().poller().noteElected(run.term().number());
    }

    /** Reads all tables but the LFTs that the survey has. Returns nothing if that must be tried again. */
    Optional<MasterSweep> begin(SweepRun run, Sweep sweep) {
        greet(run);
        sweep.enter(SweepPhase.READ_TABLES);
        Mirror mirror = run.mirror();
        boolean servesEarly = early.isWanted(mirror);
        Set<Guid> held = mirror.switches().stream()
                .filter(sw -> servesEarly && copy.isRecent() && sw.asSwitch().certain() && sw.carriesTraffic())
                .map(FabricNode::guid)
                .collect(Collectors.toSet());
        SubnetPlan prepared = plan.takeFor(publisher.snapshot().fabric()).orElse(null);
        TableReader tables = new TableReader(run.session(), mirror);
        tables.forgetQos();
        tables.distrustAll();
        if (servesEarly) {
            tables.readUnknownPKeys();
            early.beginOnReading(run);
        }
        copy.discard();
        // A plan of outdated routes would give the routes in use wrong SLs and SL2VL tables, which can close a credit
        // loop.
        Set<Guid> surveyed = early.servesOnOneVl() ? held : Set.of();
        tables.readUncertainBut(surveyed);
        if (unreadTables.putOff(mirror)) {
            return Optional.empty();
        }
        context.stored().poller().awaitReading();
        context.history().awaitLinkRecords();
        return Optional.of(new MasterSweep(run, context, publisher, surveyed, surveyed.isEmpty() ? null : prepared));
    }
}
