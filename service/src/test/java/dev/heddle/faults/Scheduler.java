package dev.heddle.faults;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;

import dev.heddle.ib.Guid;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.snapshot.JobState;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.plan.Plan;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.SampleJobs;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Creates, renews, optimises and deletes jobs during a storm, with dice of its own, and remembers what it was told. */
final class Scheduler {
    private static final int IDS = 6;

    private final Scenario scenario;
    private final Random random;
    private final List<Guid> ports;
    private final Map<String, Instant> leases = new TreeMap<>();

    /** The effect of the change whose outcome was reported as not known. */
    private Runnable undecided;

    Scheduler(Scenario scenario, long seed) {
        this.scenario = scenario;
        random = new Random(new SplittableRandom(seed).split().nextLong());
        ports = scenario.sim.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(EndPort::guid)
                .toList();
    }

    void schedule(Duration storm) {
        for (int i = 10 + random.nextInt(50); i > 0 && ports.size() > 1; i--) {
            scenario.sim.schedule(Duration.ofNanos(random.nextLong(storm.toNanos())), this::act);
        }
    }

    /** The database has decided a commit that had stalled. */
    void settle(boolean committed) {
        if (undecided != null && committed) {
            undecided.run();
        }
        undecided = null;
    }

    private void act() {
        scenario.managers
                .get(random.nextInt(scenario.managers.size()))
                .subnet()
                .filter(subnet -> subnet.state() == ManagerState.MASTER)
                .ifPresent(this::actThrough);
    }

    private void actThrough(Subnet subnet) {
        String id = "job" + random.nextInt(IDS);
        Instant end = now().plusMillis(random.nextBoolean() ? 1000 + random.nextInt(8000) : 3_600_000);
        if (random.nextInt(6) == 0) {
            scenario.note(subnet.name() + " is asked to optimise the jobs");
            subnet.requestSweep(SweepKind.OPTIMIZE, "the scheduler");
        } else if (!running().containsKey(id)) {
            Job job = SampleJobs.of(id, traffic(), end);
            change(
                    subnet.name() + " creates " + id + " until " + end + ": " + job.traffic(),
                    () -> subnet.jobs().add(job, APPLY),
                    () -> leases.put(id, end));
        } else if (random.nextBoolean()) {
            change(
                    subnet.name() + " renews " + id + " until " + end,
                    () -> subnet.jobs().renew(id, end, APPLY),
                    () -> leases.put(id, end));
        } else {
            change(subnet.name() + " deletes " + id, () -> subnet.jobs().remove(id, APPLY), () -> leases.remove(id));
        }
    }

    private void change(String what, Runnable make, Runnable effect) {
        try {
            make.run();
            scenario.note(what);
            effect.run();
        } catch (UnknownOutcomeException unknown) {
            scenario.note("perhaps " + what);
            undecided = effect;
        } catch (RefusedException | StoreException refused) {
            scenario.note("refused: " + what + ": " + refused.getMessage());
        }
    }

    private Traffic traffic() {
        List<Guid> shuffled = new ArrayList<>(ports);
        Collections.shuffle(shuffled, random);
        List<Guid> ranks = shuffled.subList(0, 2 + random.nextInt(ports.size() - 1));
        Collective.Pattern[] patterns = Collective.Pattern.values();
        int choice = random.nextInt(patterns.length + 1);
        return choice < patterns.length
                ? new Collective(patterns[choice], List.of(ranks))
                : new FlowList(IntStream.range(1, ranks.size())
                        .mapToObj(rank -> new FlowList.Flow(
                                ranks.get(rank), ranks.get(random.nextInt(rank)), 1 + random.nextInt(4)))
                        .toList());
    }

    /** Acknowledged jobs run on their routes, and ended ones have left neither a row nor a route. */
    List<String> differences(Subnet master) {
        List<Job> rows = scenario.database.contents().jobs().load(List.of());
        List<Job> jobs = master.jobs().running();
        if (!leasesOf(rows).equals(running()) || !leasesOf(jobs).equals(running())) {
            return List.of("jobs: " + leasesOf(rows) + " are stored and " + leasesOf(jobs) + " run, not " + running());
        }
        Snapshot snapshot = master.snapshot();
        List<Job> planned = snapshot.subnetPlan().orElseThrow().policy().jobs().running();
        if (planned == null || !Job.areSame(planned, jobs)) {
            return List.of("jobs: the plan is for other jobs than " + running());
        }
        if (jobs.isEmpty() && hasRoutesForJobs(snapshot.plan().orElseThrow())) {
            return List.of("jobs: none runs, but the tables are not the engine's");
        }
        return jobs.stream()
                .filter(job -> JobState.of(job, snapshot) != JobState.ROUTED
                        || snapshot.jobReport(jobs).speeds().speed(job.placeAmong(jobs)) == 0)
                .map(job -> "jobs: " + job.id() + " is " + JobState.of(job, snapshot) + ", or its flows do not arrive")
                .toList();
    }

    private static boolean hasRoutesForJobs(Plan plan) {
        return IntStream.range(0, plan.routing().tables().graph().switchCount())
                .anyMatch(sw -> plan.routing()
                                .tables()
                                .nextDifference(plan.routes().routing().tables(), sw, 0)
                        >= 0);
    }

    private Map<String, Instant> running() {
        Map<String, Instant> running = new TreeMap<>(leases);
        running.values().removeIf(end -> !end.isAfter(now()));
        return running;
    }

    private static Map<String, Instant> leasesOf(List<Job> jobs) {
        return new TreeMap<>(jobs.stream().collect(Collectors.toMap(Job::id, Job::expireTime)));
    }

    private Instant now() {
        return scenario.sim.clock().instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
