package dev.heddle.faults;

import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.SimulatedPort;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One manager's machine: the real {@link Subnet}, which can crash and be started again like a process. */
final class ManagerProcess {
    private static final Duration RESTART_DELAY = Duration.ofMillis(700);

    final PortId at;
    private final Scenario scenario;
    private final FaultyDatabase database;
    private final UnaryOperator<MadPort> wrapper;
    private final List<Runnable> parties = new ArrayList<>();
    private SubnetSettings settings;
    private Subnet subnet;
    private SimulatedPort port;
    private boolean frozen;
    private boolean pausedInAChange;
    private boolean wanted;

    /** Time passes while a manager opens its port, and another start may fall due. */
    private boolean opening;

    private int life;

    ManagerProcess(
            Scenario scenario,
            PortId at,
            SubnetSettings settings,
            FaultyDatabase database,
            UnaryOperator<MadPort> wrapper) {
        this.database = database;
        this.wrapper = wrapper;
        this.scenario = scenario;
        this.at = at;
        this.settings = settings;
    }

    /** Empty while it is dead or frozen. */
    Optional<Subnet> subnet() {
        return Optional.ofNullable(frozen ? null : subnet);
    }

    boolean believesItIsMaster() {
        return subnet != null && subnet.state() == ManagerState.MASTER;
    }

    /** A frozen manager takes it up when it thaws, and a dead one begins with such a sweep anyway. */
    void requestHeavySweep(String cause) {
        if (subnet != null) {
            subnet.requestSweep(SweepKind.HEAVY, cause);
        }
    }

    /** A dead manager finds the new settings at its next start. */
    void reload(UnaryOperator<SubnetSettings> edit) {
        settings = edit.apply(settings);
        if (subnet != null) {
            var unused = subnet.reconfigure(settings, "a reload");
        }
    }

    void start() {
        wanted = true;
        restart();
    }

    /** Unlike after a crash, nothing starts it again. */
    void stop() {
        wanted = false;
        crash();
    }

    private void restart() {
        if (subnet != null || opening || !wanted) {
            return;
        }
        opening = true;
        Simulator sim = scenario.sim;
        int born = ++life;
        try {
            subnet = Subnet.open(
                    "manager" + at,
                    role -> {
                        port = sim.open(at, role);
                        return wrapper.apply(port);
                    },
                    settings,
                    database.storesOf(at, () -> life == born),
                    Timing.stepped(sim.ticker(), sim.clock()));
        } catch (PortException hostIsOff) {
            sim.schedule(RESTART_DELAY, this::restart);
            return;
        } finally {
            opening = false;
        }
        if (!wanted) {
            crash();
            return;
        }
        Subnet started = subnet;
        // Time has passed while the port was opened.
        var unused = started.reconfigure(settings, "a reload");
        started.onSweep(scenario::swept);
        started.onSweep(sweep -> {
            if (life == born) {
                scenario.oddities.check(started, sweep);
            }
        });
        started.events().watch(() -> scenario.heard(this, started, life == born));
        parties.add(sim.addParty(() -> step(born, started::stepPort)));
        parties.add(sim.addParty(() -> step(born, started::step)));
    }

    private void step(int born, Runnable step) {
        try {
            if (!frozen) {
                step.run();
            }
        } catch (PortException hostWentOff) {
            if (life == born) {
                crash();
                scenario.sim.schedule(RESTART_DELAY, this::restart);
            }
        }
    }

    /** A sweep that is under way unwinds, but reaches neither the fabric nor the database any more. */
    void crash() {
        if (subnet != null) {
            life++;
            subnet = null;
            frozen = false;
            pausedInAChange = false;
            port.close();
            parties.forEach(Runnable::run);
            parties.clear();
        }
    }

    /** As in a long pause of the garbage collector, or a suspended virtual machine. */
    void freeze(boolean stopped) {
        if (subnet != null && !pausedInAChange) {
            frozen = stopped;
            port.freeze(stopped);
        }
    }

    /** Freezes it within the call that it is making, while all else goes on. */
    void pause(Duration length) {
        int born = life;
        freeze(true);
        pausedInAChange = true;
        scenario.sim.runFor(length);
        if (life == born) {
            pausedInAChange = false;
            freeze(false);
        }
    }

    @Override
    public String toString() {
        return "manager " + at;
    }
}
