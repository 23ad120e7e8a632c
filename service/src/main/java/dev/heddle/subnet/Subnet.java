package dev.heddle.subnet;

import dev.heddle.cabling.CablingPlan;
import dev.heddle.change.RefusedException;
import dev.heddle.counters.CounterPoller;
import dev.heddle.counters.Readings;
import dev.heddle.directory.Directory;
import dev.heddle.drain.Drains;
import dev.heddle.election.Election;
import dev.heddle.election.LeaderWatch;
import dev.heddle.election.Manager;
import dev.heddle.election.ManagerState;
import dev.heddle.event.EventLog;
import dev.heddle.event.EventType;
import dev.heddle.ib.Lid;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportCounters;
import dev.heddle.membership.Membership;
import dev.heddle.partition.Partitions;
import dev.heddle.sa.Administered;
import dev.heddle.sa.Administrator;
import dev.heddle.snapshot.Snapshot;
import dev.heddle.sweep.Recollection;
import dev.heddle.sweep.SweepContext;
import dev.heddle.sweep.Sweeper;
import dev.heddle.sweep.schedule.PortCommand;
import dev.heddle.sweep.schedule.Sweep;
import dev.heddle.sweep.schedule.SweepHistory;
import dev.heddle.sweep.schedule.SweepKind;
import dev.heddle.sweep.schedule.SweepQueue;
import dev.heddle.sweep.schedule.SweepReport;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** A subnet under management. Any thread may ask it anything, and none waits for a sweep. */
public final class Subnet implements AutoCloseable {
    private final String name;
    private final SubnetSettings settings;
    private final Timing timing;
    private final Workers workers;
    private final Transport transport;
    private final EventLog events;
    private final Election election;
    private final Membership membership;
    private final Drains drains;
    private final Partitions partitions;
    private final CablingPlan cabling;
    private final Directory directory;
    private final Administrator administrator;
    private final Recollection stored;
    private final Sweeper sweeper;
    private final SweepHistory history;
    private final SweepQueue queue;
    private final ControlLoop loop;
    private final LeaderWatch leaderWatch;
    private final CounterPoller counters;

    private Subnet(String name, MadPort port, SubnetSettings settings, SubnetStores stores, Timing timing) {
        this.name = name;
        this.settings = settings;
        this.timing = timing;
        workers = new Workers(name, timing.threaded());
        transport = new Transport(port, timing.ticker(), settings.transport());
        events = new EventLog(name, timing.clock());
        election = new Election(port.local().guid(), settings.candidacy(), settings.observe(), this::announceTerm);
        membership = new Membership(stores.groups(), settings.shareSolicitedNodeMlid());
        drains = new Drains(stores.drains());
        partitions = new Partitions(stores.partitions(), membership);
        cabling = new CablingPlan(stores.cabling());
        directory = new Directory(stores.services(), timing.clock());
        stored = new Recollection(
                stores.lids(),
                stores.claims(),
                stores.routeNotes(),
                List.of(membership::reload, partitions::reload, drains::reload, directory::reload),
                workers.background(),
                events);
        sweeper = new Sweeper(new SweepContext(
                settings.sweeps(),
                transport,
                election,
                events,
                timing.ticker(),
                timing.clock(),
                timing.planning(),
                stored,
                membership,
                partitions::policy,
                drains::avoidedLinks));
        history = new SweepHistory(timing.ticker());
        queue = new SweepQueue(history, timing.ticker(), workers::wake);
        loop = new ControlLoop(settings, timing.ticker(), election, sweeper, stored, history, queue);
        leaderWatch = new LeaderWatch(transport, election, timing.ticker(), mKey(), this::ownLid);
        counters = new CounterPoller(
                transport, timing.ticker(), timing.clock(), settings.counterInterval(), loop::isInAHurry);
        administrator = new Administrator(transport, administered(), timing.ticker());
    }

    /**
     * Opens the port and starts to manage what is behind it.
     *
     * @throws PortException if the port cannot be opened, or another manager holds it
     */
    public static Subnet open(
            String name, MadPort.Opener opener, SubnetSettings settings, SubnetStores stores, Timing timing) {
        MadPort port = opener.open(settings.observe() ? Role.OBSERVER : Role.MANAGER);
        Subnet subnet = new Subnet(name, port, settings, stores, timing);
        try {
            subnet.start();
        } catch (RuntimeException e) {
            subnet.close();
            throw e;
        }
        return subnet;
    }

    private void start() {
        membership.onChange(change -> {
            loop.noteGroupChange();
            workers.wake();
        });
        partitions.onChange(() -> applyPolicy("the partitions changed"));
        drains.onChange(() -> applyPolicy("the drains changed"));
        if (!settings.observe()) {
            new SmpListener(transport, election, sweeper, queue, events, timing.ticker(), mKey())
                    .listen(administrator::forward);
            sweeper.surveyBeforeHandover();
            transport.port().announce();
        }
        if (timing.threaded()) {
            transport.start("heddle-" + name + "-port");
            workers.start(loop::step, this::tick);
            administrator.start("heddle-" + name + "-sa");
        }
    }

    /** Without threads: does one piece of the control loop's work, such as a whole sweep, if any is due. */
    public void step() {
        var unused = loop.step();
    }

    /** Without threads: takes in what has arrived, and does all that must go on during a sweep. */
    public void stepPort() {
        while (transport.poll(Duration.ZERO) || administrator.step()) {
            // Each call deals with one delivery, or with a few SA requests.
        }
        tick();
    }

    /** The work that runs beside sweeps. None of it waits. */
    private void tick() {
        leaderWatch.step();
        // The first sweep publishes before it is over, and a poll of every port would slow the rest of it.
        if (loop.hasSwept()) {
            counters.step(snapshot(), state() == ManagerState.MASTER);
        }
    }

    public String name() {
        return name;
    }

    public SubnetSettings settings() {
        return settings;
    }

    public InstantSource clock() {
        return timing.clock();
    }

    public LocalPort localPort() {
        return transport.port().local();
    }

    public ManagerState state() {
        return election.state();
    }

    /** The other managers, as they last answered. */
    public List<Manager> managers() {
        return sweeper.managers();
    }

    public Snapshot snapshot() {
        return sweeper.snapshot();
    }

    /** The listener is called on the sweep's thread, and must not block. */
    public void onSnapshot(Consumer<Snapshot> listener) {
        sweeper.onSnapshot(listener);
    }

    public EventLog events() {
        return events;
    }

    public Membership membership() {
        return membership;
    }

    public Directory directory() {
        return directory;
    }

    public Administrator administrator() {
        return administrator;
    }

    public Partitions partitions() {
        return partitions;
    }

    public CablingPlan cabling() {
        return cabling;
    }

    public Drains drains() {
        return drains;
    }

    public Readings portCounters() {
        return counters.readings();
    }

    public TransportCounters madCounters() {
        return transport.counters();
    }

    public SweepHistory sweeps() {
        return history;
    }

    /** Whether work that can wait should leave the processors to a repair. */
    public boolean isInAHurry() {
        return loop.isInAHurry();
    }

    /** The listener hears of each sweep's end on the sweep's thread, and must not block. */
    public void onSweep(Consumer<SweepReport> listener) {
        loop.onSweep(listener);
    }

    /** Returns the sweep that will serve the request. A manager that is not master only reads. */
    public Sweep requestSweep(SweepKind kind, String cause) {
        if (kind == SweepKind.REROUTE) {
            requireMaster();
        }
        return queue.request(kind, cause);
    }

    /** Returns the sweep that will carry the order out. It lists a problem at the port if that fails. */
    public Sweep command(PortCommand command, String cause) {
        requireMaster();
        return queue.request(command, cause);
    }

    /** Lets the configuration overwrite the subnet prefix and QoS tables that another manager left. */
    public Sweep giveUpKeptSettings(String cause) {
        requireMaster();
        sweeper.giveUpKeptSettings();
        return queue.request(SweepKind.UPDATE, cause);
    }

    /** @throws RefusedException naming the master, unless this manager is it */
    public void requireMaster() {
        Election.Term term = election.term();
        if (term.state() == ManagerState.MASTER) {
            return;
        }
        String master = Optional.ofNullable(term.leader())
                .or(() -> managers().stream().filter(Manager::isMaster).findFirst())
                .map(manager -> "the master is " + manager
                        + snapshot()
                                .topology()
                                .node(manager.port().node())
                                .map(node -> " on '" + node.description() + "'")
                                .orElse(""))
                .orElse("no master is known");
        throw new RefusedException(
                RefusedException.Reason.NOT_MASTER,
                "this manager is " + describe(term.state()) + " and makes no changes; " + master);
    }

    @Override
    public void close() {
        workers.stop();
        administrator.close();
        transport.close();
        workers.awaitEnd();
        loop.stop();
    }

    private void applyPolicy(String cause) {
        if (state() == ManagerState.MASTER) {
            queue.request(SweepKind.UPDATE, cause);
        }
    }

    private void announceTerm(Election.Term term, String reason) {
        events.add(
                EventType.MANAGER_STATE_CHANGED, "this manager is now " + describe(term.state()) + ", since " + reason);
        workers.wake();
    }

    private static String describe(ManagerState state) {
        return state.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private Administered administered() {
        return new Administered(
                () -> state() == ManagerState.MASTER,
                sweeper::snapshot,
                sweeper::newKeys,
                key -> partitions.policy().serviceLevel(key),
                () -> election.infos(managers()),
                membership,
                directory,
                events,
                settings.saKey());
    }

    private long mKey() {
        return settings.sweeps().managementKey().value();
    }

    private Lid ownLid() {
        return snapshot().lids().lidOf(localPort().guid());
    }
}
