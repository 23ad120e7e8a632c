package dev.heddle.manager.subnet;

import dev.heddle.ib.Lid;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.ReopenablePort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportCounters;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.LeaderWatch;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.history.History;
import dev.heddle.manager.mkey.HeldKeys;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.manager.sa.SaContext;
import dev.heddle.manager.sa.SaServer;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.PersistentState;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.SweepContext;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.sweep.Sweeper;
import dev.heddle.manager.sweep.schedule.PortCommand;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepHistory;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepQueue;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.plan.RerouteGain;
import dev.heddle.policy.acknowledgement.Acknowledgements;
import dev.heddle.policy.aliases.AliasRegistry;
import dev.heddle.policy.cabling.CablingPlan;
import dev.heddle.policy.drain.Drains;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.job.Jobs;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.TenancyProblem;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.policy.qos.StoredQosRules;
import dev.heddle.policy.services.ServiceRegistry;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RisingIds;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A subnet under management. Any thread may ask it anything, and none waits for a sweep. */
public final class Subnet implements AutoCloseable {
    private final String name;
    private final Timing timing;
    private final Workers workers;
    private final ReopenablePort port;
    private final PortRecovery recovery;
    private final Transport transport;
    private final EventLog events;
    private final Election election;
    private final SaServer saServer;
    private final AliasRegistry aliases;
    private final PersistentState stored;
    private final PolicyStatus policyStatus;
    private final Sweeper sweeper;
    private final History history;
    private final SweepHistory sweeps;
    private final SweepQueue queue;
    private final ControlLoop loop;
    private final LeaderWatch leaderWatch;
    private final LinkWatch links;
    private final RerouteAdvisor advisor;
    private final TenancyWatch tenancy;
    private final HeldKeys heldKeys;
    private final NeighborMemory neighbors;
    private final KeyWatch keys;
    private final Terms terms;
    private volatile SubnetSettings settings;
    private volatile @Nullable Sweep jobSweep;

    private Subnet(String name, ReopenablePort port, SubnetSettings settings, SubnetStores stores, Timing timing) {
        this.name = name;
        this.port = port;
        this.settings = settings;
        this.timing = timing;
        workers = new Workers(name, timing.threaded());
        transport = new Transport(port, timing.ticker(), settings.transport());
        events = new EventLog(name, port.local().guid(), timing.clock());
        election = new Election(port.local().guid(), settings.candidacy(), settings.observe(), this::announceTerm);
        stored = new PersistentState(
                stores,
                new PersistentState.Owner(
                        port.local().guid(),
                        settings.observe(),
                        timing.ticker(),
                        timing.clock(),
                        workers.background(),
                        timing.threaded(),
                        events,
                        workers::wake),
                settings.shareSolicitedNodeMlid());
        RisingIds sweepIds = new RisingIds(timing.clock());
        if (stored.hasRunBefore()) {
            List.of(events.ids(), sweepIds).forEach(RisingIds::followEarlierRun);
        }
        history = new History(
                new HistoryHost(this, election, stored, timing.ticker(), workers.history()),
                stores.history(),
                sweepIds);
        AtomicReference<SweepSettings> inForce = new AtomicReference<>(settings.sweeps());
        heldKeys = new HeldKeys(
                port.local().guid(), () -> Objects.requireNonNull(inForce.get()).managementKey());
        terms = new Terms(heldKeys, events, stored.poller());
        neighbors = new NeighborMemory(
                stores.local().neighbors(), stores.history()::allNodes, workers.history(), timing.ticker());
        aliases = new AliasRegistry(timing.ticker());
        sweeper = new Sweeper(new SweepContext(
                inForce,
                heldKeys,
                neighbors,
                () -> settings().badLinksInForce(),
                transport,
                election,
                events,
                timing.ticker(),
                timing.clock(),
                timing.planning(),
                workers.idleTime(),
                stored,
                aliases,
                history));
        keys = new KeyWatch(this, election, sweeper, heldKeys, neighbors, workers.idleTime());
        policyStatus = new PolicyStatus(this, stored, sweeper);
        sweeps = new SweepHistory(sweepIds, timing.ticker());
        queue = new SweepQueue(sweeps, timing.ticker(), workers::wake);
        loop = new ControlLoop(this::settings, timing.ticker(), election, sweeper, stored.poller(), sweeps, queue);
        leaderWatch = new LeaderWatch(transport, election, events, timing.ticker(), heldKeys, this::ownLid);
        links = new LinkWatch(this, sweeper, loop, transport, timing);
        advisor = new RerouteAdvisor(
                timing.ticker(),
                events,
                workers.idleTime(),
                () -> workers.pauseWhile(sweeper::isSweeping),
                Runtime.getRuntime().maxMemory());
        tenancy =
                new TenancyWatch(stored.partitions(), () -> snapshot().topology(), history, events, workers.idleTime());
        saServer = new SaServer(transport, saContext(), timing.ticker());
        recovery = new PortRecovery(name, port, timing.ticker(), this::rejoin);
    }

    /**
     * Opens the port and starts to manage what is behind it.
     *
     * @throws PortException if the port cannot be opened, or another manager holds it
     */
    public static Subnet open(
            String name, MadPort.Opener opener, SubnetSettings settings, SubnetStores stores, Timing timing) {
        ReopenablePort port = new ReopenablePort(opener, settings.observe() ? Role.OBSERVER : Role.MANAGER);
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
        KeyWatch.objectionTo(settings, localPort().guid()).ifPresent(objection -> {
            throw new IllegalArgumentException(objection);
        });
        port.onLoss(() -> election.startOver("its adapter was reset or removed"));
        membership().onChange(change -> {
            loop.noteGroupChange();
            workers.wake();
        });
        aliases.onChange(workers::wake);
        QosWatch qosWatch = new QosWatch(this, workers.idleTime());
        loop.onSweep(report -> qosWatch.noteSweep());
        partitions().onChange(() -> applyPolicy("the partitions changed"));
        drains().onChange(() -> applyPolicy("the drains changed"));
        qosRules().onChange(() -> applyPolicy("the QoS policy changed"));
        jobs().onChange(cause ->
                jobSweep = state() == ManagerState.MASTER ? queue.request(SweepKind.UPDATE, cause) : null);
        if (!settings.observe()) {
            election.exchangeTags(stored.standing()::tag, stored.standing()::heard);
            new SmpListener(transport, election, sweeper, queue, events, timing.ticker(), heldKeys, neighbors)
                    .listen(saServer::forward);
            announce();
        }
        if (timing.threaded()) {
            transport.start("heddle-" + name + "-port");
            workers.start(this::work, this::tick);
            saServer.start("heddle-" + name + "-sa");
        }
    }

    private void announce() {
        sweeper.surveyBeforeHandover();
        port.announce();
    }

    private void rejoin() {
        if (!settings.observe()) {
            announce();
        }
        queue.request(SweepKind.HEAVY, "the port is open again");
    }

    private long work() {
        return Math.min(recovery.step(), loop.step());
    }

    /** Without threads: does one piece of the control loop's work, such as a whole sweep, if any is due. */
    public void step() {
        var unused = work();
    }

    /** Without threads: takes in what has arrived, and does all that must go on during a sweep. */
    public void stepPort() {
        while (transport.poll(Duration.ZERO) || saServer.step()) {
            // Each call deals with one delivery, or with a few SA requests.
        }
        tick();
    }

    /** The work that runs beside sweeps. None of it waits. */
    private void tick() {
        leaderWatch.step();
        jobs().tick();
        stored.poller().tick();
        history.tick();
        links.tick();
        if (!sweeper.isSweeping()) {
            advisor.step(snapshot());
            if (state() == ManagerState.MASTER) {
                tenancy.tick();
                keys.tick(timing.ticker().nanos());
            }
        }
    }

    public String name() {
        return name;
    }

    public SubnetSettings settings() {
        return settings;
    }

    /**
     * Takes other settings, of which {@link SubnetSettings#reloaded} says what counts. Call it from one thread at a time.
     *
     * @return the sweep that brings them to the fabric, if one is needed
     */
    public Optional<Sweep> reconfigure(SubnetSettings wanted, String cause) {
        SubnetSettings before = settings;
        settings = before.reloaded(wanted);
        election.stand(settings.candidacy());
        links.pollEvery(settings.counterInterval());
        workers.wake();
        return before.sweepFor(wanted)
                .filter(kind -> state() == ManagerState.MASTER)
                .map(kind -> queue.request(kind, cause));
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
        return stored.membership();
    }

    public ServiceRegistry directory() {
        return stored.directory();
    }

    public AliasRegistry aliases() {
        return aliases;
    }

    public SaServer saServer() {
        return saServer;
    }

    public Partitions partitions() {
        return stored.partitions();
    }

    public PolicyStatus policyStatus() {
        return policyStatus;
    }

    public List<TenancyProblem> tenancyProblems() {
        return tenancy.problems();
    }

    public KeyWatch keys() {
        return keys;
    }

    public CablingPlan cabling() {
        return stored.cabling();
    }

    public Drains drains() {
        return stored.drains();
    }

    /** The rules with the P_Keys of the partitions that they name. */
    public QosRules withPartitionKeys(QosRules rules) {
        return stored.standing().withPartitionKeys(rules);
    }

    public StoredQosRules qosRules() {
        return stored.qos();
    }

    public Acknowledgements acknowledgements() {
        return stored.acknowledgements();
    }

    public Jobs jobs() {
        return stored.jobs();
    }

    /** The sweep that serves all changes of jobs so far, which may have ended. A new request could add a needless one. */
    public Sweep sweepForJobs() {
        Sweep last = jobSweep;
        return last != null ? last : queue.request(SweepKind.UPDATE, Jobs.CHANGED);
    }

    /** What a REROUTE would gain over a snapshot's routes; empty until the master has worked that out. */
    public Optional<RerouteGain> rerouteGain(Snapshot snapshot) {
        return advisor.gainFor(snapshot);
    }

    public LinkWatch links() {
        return links;
    }

    public TransportCounters madCounters() {
        return transport.counters();
    }

    public SweepHistory sweeps() {
        return sweeps;
    }

    public History history() {
        return history;
    }

    boolean isSweeping() {
        return sweeper.isSweeping();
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
        if (kind == SweepKind.REROUTE || kind == SweepKind.OPTIMIZE) {
            requireMaster();
        }
        return queue.request(kind, cause);
    }

    /** Returns the sweep that will carry the order out. It lists a problem at the port if that fails. */
    public Sweep command(PortCommand command, String cause) {
        requireMaster();
        return queue.request(command, cause);
    }

    /** False from a reset or removal of the adapter until its port is open again. */
    public boolean hasPort() {
        return port.failure() == null;
    }

    /** False once a thread has died, which only a restart mends. */
    public boolean isRunning() {
        return workers.areAlive();
    }

    /** @throws RefusedException naming the master, unless this manager is it */
    public void requireMaster() {
        Election.Term term = election.term();
        if (term.state() != ManagerState.MASTER) {
            throw Terms.notMaster(term, managers(), snapshot().topology());
        }
    }

    @Override
    public void close() {
        workers.stop();
        saServer.close();
        transport.close();
        stored.poller().pollSoon();
        workers.awaitEnd(history::flushSoon);
        loop.stop();
    }

    void applyPolicy(String cause) {
        if (state() == ManagerState.MASTER) {
            queue.request(SweepKind.UPDATE, cause);
        }
    }

    private void announceTerm(Election.Term term, String reason) {
        terms.announce(term, reason);
        workers.wake();
    }

    private SaContext saContext() {
        return new SaContext(
                () -> state() == ManagerState.MASTER,
                sweeper::snapshot,
                sweeper::earlySnapshot,
                sweeper::isSweeping,
                sweeper::configurations,
                sweeper::newKeys,
                () -> partitions().policy(),
                stored.standing()::hasSeenPartitions,
                () -> election.infos(managers()),
                membership(),
                directory(),
                aliases,
                guid -> history.lastSeen(guid).isPresent()
                        || stored.takeover().lids().containsKey(guid),
                () -> settings().sa(),
                events,
                settings.saKey());
    }

    private Lid ownLid() {
        return snapshot().lids().lidOf(localPort().guid());
    }
}
