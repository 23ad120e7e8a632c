package dev.heddle.faults;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.partition.Access;
import dev.heddle.sim.AppliedSet;
import dev.heddle.sim.Audit;
import dev.heddle.sim.SimRefusal;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** One seed's fabric, managers and storm. The same seed gives the same run, down to every MAD. */
final class Scenario {
    private static final Duration STORM = Duration.ofSeconds(20);
    private static final Duration CALM_BEFORE = Duration.ofSeconds(8);
    private static final int SECONDS_TO_CONVERGE = 150;
    private static final boolean NOTES_SETS = Boolean.getBoolean("heddle.faults.sets");
    private static final List<String> ENGINES =
            List.of("auto", "auto", "auto", "updn", "minhop", "nue", "dfsssp", "lash");

    final Simulator sim;
    final FaultyDatabase database;
    final Operator operator;
    final GrantWatch grants;
    final HistoryWatch history = new HistoryWatch();
    final Oddities oddities;
    final Scheduler scheduler;
    final DiagnosisWatch diagnoses = new DiagnosisWatch(this);
    final SpoiledCables cables;

    /** Null in most scenarios. */
    final ForeignMaster foreign;

    final List<ManagerProcess> managers = new ArrayList<>();

    /** Null in most scenarios. */
    Guests guests;

    private final Random random;
    final boolean withJobs;
    private final List<String> story = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();
    /** Nothing in InfiniBand fences off a second master. Once two have written, loops are excused until a heavy sweep. */
    private boolean contested;

    private Supplier<List<String>> furtherShortcomings = List::of;
    private long foreignSeenAt = Long.MIN_VALUE;

    Scenario(long seed, boolean withJobs, FaultyDatabase database) {
        this.withJobs = withJobs;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.database = database;
        Topology topology = Fabrics.random(random);
        SimSettings settings = random.nextBoolean()
                ? SimSettings.simulated(seed)
                : SimSettings.simulated(seed).withMixedHardware();
        this.sim = new Simulator(topology, settings);
        this.operator = new Operator(this, random);
        this.cables = new SpoiledCables(this, seed);
        SubnetSettings policy = cables.adjust(policy());
        List<EndPort> places = new ArrayList<>(sim.topology().endPorts());
        Collections.shuffle(places, random);
        for (EndPort place : places.subList(0, 1 + random.nextInt(2))) {
            Candidacy candidacy = TestSettings.withPriority(Candidacy.DEFAULT, random.nextInt(2));
            managers.add(new ManagerProcess(
                    this,
                    place.id(),
                    TestSettings.withCandidacy(policy, candidacy),
                    database,
                    UnaryOperator.identity()));
        }
        this.grants = new GrantWatch(this);
        this.oddities = new Oddities(this, seed);
        this.scheduler = new Scheduler(this, seed);
        this.foreign = places.size() > managers.size() && random.nextInt(5) == 0
                ? new ForeignMaster(
                        this,
                        places.get(managers.size()).id(),
                        TestSettings.withCandidacy(
                                policy, TestSettings.withPriority(Candidacy.DEFAULT, random.nextInt(3))),
                        random)
                : null;
        note(sim.topology().nodes().size() + " nodes, " + managers + ", "
                + policy.sweeps().routing().engines() + (settings.mixed() ? ", mixed hardware" : "")
                + (foreign == null ? "" : ", foreign " + foreign.process));
    }

    private SubnetSettings policy() {
        RoutingPolicy routing = Planners.policy(ENGINES.get(random.nextInt(ENGINES.size())));
        SweepSettings sweeps = SweepSettings.DEFAULT.withRouting(random.nextInt(6) == 0 ? routing.withLmc(1) : routing);
        return SubnetSettings.DEFAULT.withSweeps(
                random.nextInt(4) == 0
                        ? sweeps.withManagementKey(new ManagementKey(0x5EC2E7, random.nextInt(3), 0))
                        : sweeps);
    }

    /** Adds to what must be true again after the storm. */
    void expect(Supplier<List<String>> shortcomings) {
        furtherShortcomings = shortcomings;
    }

    /** Returns what went wrong, or nothing. */
    List<String> run() {
        sim.onSet(this::checkForLoop);
        sim.onSet(grants::check);
        sim.hosts().runChildInterfaces(key -> true);
        sim.hosts().start();
        if (foreign != null) {
            takeOver();
        } else if (random.nextBoolean()) {
            settleIn();
        } else {
            managers.forEach(manager ->
                    sim.schedule(Duration.ofMillis(random.nextInt(2) * (long) random.nextInt(3000)), manager::start));
        }
        oddities.schedule(STORM);
        cables.schedule(STORM);
        if (withJobs) {
            scheduler.schedule(STORM);
        }
        new Storm(this, random).rage(STORM);

        Convergence convergence = new Convergence(this);
        List<String> shortcomings = List.of();
        // Twice in a row, since the first calm may be one before the last repair has been noticed.
        for (int second = 0, calm = 0; calm < 2 && second < SECONDS_TO_CONVERGE; second += 3) {
            sim.runFor(Duration.ofSeconds(3));
            shortcomings = convergence.shortcomings();
            shortcomings = shortcomings.isEmpty() ? furtherShortcomings.get() : shortcomings;
            calm = shortcomings.isEmpty() ? calm + 1 : 0;
        }
        violations.addAll(shortcomings);
        sim.refusals().stream()
                .filter(refusal -> refusal.kind() == SimRefusal.Kind.BAD_RESPONSE
                        || refusal.kind() == SimRefusal.Kind.KERNEL
                        || refusal.kind() == SimRefusal.Kind.VENDOR_SET)
                .forEach(refusal -> violations.add("refusal " + refusal));
        return violations;
    }

    /** Gives the storm a policy to undo. */
    private void settleIn() {
        managers.forEach(ManagerProcess::start);
        sim.runFor(CALM_BEFORE);
        for (int i = random.nextInt(12); i > 0; i--) {
            operator.changeSomething();
        }
    }

    /** The foreign master ends before ours start, or after they have met it. Some hosts are off meanwhile. */
    private void takeOver() {
        operator.acknowledge(operator.policy().with(Access.LIMITED));
        List<Guid> hosts = sim.topology().nodes().stream()
                .filter(node -> node.isHost()
                        && node.ports().stream().noneMatch(port -> runsManager(new PortId(node.guid(), port.number()))))
                .map(Node::guid)
                .toList();
        // One stays on: a fabric of nothing but managers does not show how the default partition was meant.
        List<Guid> off =
                hosts.stream().skip(1).filter(host -> random.nextInt(4) == 0).toList();
        off.forEach(sim.controls()::powerOff);
        foreign.process.start();
        sim.runFor(Duration.ofSeconds(3));
        if (random.nextBoolean()) {
            foreign.process.stop();
        }
        managers.forEach(ManagerProcess::start);
        sim.runFor(Duration.ofSeconds(3));
        foreign.process.stop();
        off.forEach(host -> sim.schedule(
                Duration.ofMillis(random.nextInt(15_000)), () -> sim.controls().powerOn(host)));
    }

    boolean runsManager(PortId port) {
        return managers.stream().anyMatch(manager -> manager.at.equals(port))
                || (foreign != null && foreign.process.at.equals(port));
    }

    /** What another make of manager writes is not ours to answer for, and its last Sets arrive after its end. */
    boolean foreignIsWriting() {
        if (foreign != null && foreign.process.believesItIsMaster()) {
            foreignSeenAt = sim.ticker().nanos();
        }
        return foreignSeenAt + Duration.ofMillis(6).toNanos() > sim.ticker().nanos();
    }

    boolean foreignAllows(Guid port, PKey key) {
        return foreign != null && key.limited().equals(ForeignMaster.TENANT) && foreign.members.contains(port);
    }

    private void checkForLoop(AppliedSet set) {
        if (NOTES_SETS) {
            note("    set 0x%02x/0x%x on %s%s"
                    .formatted(set.attributeId(), set.modifier(), set.node(), keysAfter(set)));
        }
        contested |= masters() > 1;
        if (!contested && !oddities.isAnySwitchAdaptive()) {
            Audit.of(sim).loopAfter(set).ifPresent(loop -> violate("loop: " + loop + ", after " + set));
        }
    }

    private String keysAfter(AppliedSet set) {
        Node node = sim.topology().node(set.node()).orElseThrow();
        int port = node.isSwitch()
                ? PKeyBlock.portOf(set.modifier())
                : node.ports().get(0).number();
        return set.attributeId() != PKeyBlock.TYPE.id()
                ? ""
                : ", keys "
                        + sim.keys(new PortId(set.node(), port)).stream()
                                .filter(PKey::isValid)
                                .toList();
    }

    void swept(SweepReport sweep) {
        diagnoses.afterSweep();
        if (sweep.kind() == SweepKind.HEAVY && sweep.state() == SweepReport.State.SUCCEEDED && sweep.sets() > 0) {
            contested = masters() > 1;
        }
    }

    private long masters() {
        return managers.stream().filter(ManagerProcess::believesItIsMaster).count()
                + (foreign != null && foreign.process.believesItIsMaster() ? 1 : 0);
    }

    void violate(String what) {
        note(what);
        violations.add(what);
    }

    void heard(ManagerProcess manager, Subnet subnet, boolean alive) {
        if (alive) {
            subnet.events()
                    .after(subnet.events().last() - 1, 1)
                    .forEach(event -> note("  " + manager + ": " + event.message()));
        }
    }

    void note(String what) {
        story.add(String.format(Locale.ROOT, "%9.4f %s", sim.ticker().nanos() / 1e9, what));
    }

    String story() {
        return String.join("\n", story);
    }
}
