package dev.heddle.manager.state;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.JobState;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.PolicyProblem.Kind;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.plan.JobPlan;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Refusal;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.SampleJobs;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Jobs and their routes while the database, the managers and the switches fail. */
class StoredJobsTest {
    private static final Duration LONG = Duration.ofHours(1);

    private final Site site = new Site();
    private final Bench bench = site.bench;

    /** Two flows from one leaf that the engine sends up the same link, which halves their speed. */
    private Job colliding(String id, Duration lease) {
        List<PortId> hosts = bench.hosts();
        Guid leaf = bench.sim.topology().peerOf(hosts.get(0)).node();
        PortId rival = portTo(leaf, hosts.get(4)) == portTo(leaf, hosts.get(6)) ? hosts.get(6) : hosts.get(7);
        return SampleJobs.of(
                id,
                new FlowList(List.of(
                        new FlowList.Flow(site.guid(hosts.get(0)), site.guid(hosts.get(4)), 1),
                        new FlowList.Flow(site.guid(hosts.get(1)), site.guid(rival), 1))),
                bench.sim.clock().instant().plus(lease));
    }

    private int portTo(Guid sw, PortId host) {
        return bench.sim.route(sw, bench.sim.portInfo(host).lid());
    }

    private Job create(Subnet master, Duration lease) {
        Job job = master.jobs().add(colliding("a", lease), APPLY);
        bench.finish(master, master.sweepForJobs());
        assertThat(speed(master, job)).isEqualTo(1);
        return job;
    }

    private static double speed(Subnet subnet, Job job) {
        return subnet.snapshot().jobReport(List.of(job)).speeds().speed(0);
    }

    private static int changedEntries(Subnet subnet) {
        return subnet.sweeps().newestFirst().stream()
                .mapToInt(sweep -> sweep.report().changes().lftEntries())
                .sum();
    }

    private List<Job> rows() {
        return site.database.contents().jobs().load(List.of());
    }

    @Test
    void aJobLosesItsRoutesOnTimeWithoutTheDatabaseAndIsDeletedWhenThatReturns() {
        Subnet master = site.start(site.first);
        Map<Guid, LinearTable> plain = Bench.lfts(master);
        Job job = create(master, Duration.ofSeconds(30));
        site.database.away = true;

        bench.sim.runFor(Duration.ofSeconds(29));
        assertThat(speed(master, job)).isEqualTo(1);
        assertThatThrownBy(() -> master.jobs().add(colliding("b", LONG), APPLY)).isInstanceOf(StoreException.class);
        bench.sim.runFor(Duration.ofSeconds(2));

        assertThat(Bench.lfts(master)).isEqualTo(plain);
        assertThat(speed(master, job)).isEqualTo(0.5);
        assertThat(rows()).containsExactly(job);
        site.database.away = false;
        site.settle();
        assertThat(rows()).isEmpty();
        assertThat(Bench.messages(master, EventType.JOB_EXPIRED))
                .singleElement()
                .asString()
                .contains("the job a has ended");
        bench.assertWorks(master);
    }

    @Test
    void aRestartRewritesNoEntry() {
        Subnet before = site.start(site.first);
        Job job = create(before, LONG);
        site.settle();
        site.kill(before);

        Subnet after = site.start(site.first);

        assertThat(after.jobs().known()).containsExactly(job);
        assertThat(JobState.of(job, after.snapshot())).isEqualTo(JobState.ROUTED);
        assertThat(speed(after, job)).isEqualTo(1);
        assertThat(changedEntries(after)).isZero();
    }

    @Test
    void aFailoverRewritesNoEntryAndTheNewMasterCanEndTheJob() {
        Subnet master = site.start(site.first);
        Subnet standby = site.start(site.second);
        Map<Guid, LinearTable> plain = Bench.lfts(master);
        Job job = create(master, LONG);
        site.settle();
        assertThat(standby.jobs().known()).containsExactly(job);
        assertThat(JobState.of(job, standby.snapshot())).isEqualTo(JobState.UNKNOWN);
        assertThatThrownBy(() -> standby.jobs().remove("a", APPLY)).isInstanceOf(RefusedException.class);

        site.kill(master);
        site.settle();

        assertThat(standby.state()).isEqualTo(ManagerState.MASTER);
        assertThat(JobState.of(job, standby.snapshot())).isEqualTo(JobState.ROUTED);
        assertThat(changedEntries(standby)).isZero();
        standby.jobs().remove("a", APPLY);
        bench.finish(standby, standby.sweepForJobs());
        assertThat(JobState.isWithdrawn(job, standby.snapshot())).isTrue();
        assertThat(Bench.lfts(standby)).isEqualTo(plain);
    }

    @Test
    void aMasterThatStartsWithoutTheDatabaseKeepsTheRoutesOfJobsThatItDoesNotKnow() {
        Subnet before = site.start(site.first);
        Map<Guid, LinearTable> plain = Bench.lfts(before);
        Job job = create(before, LONG);
        site.settle();
        site.kill(before);
        site.database.away = true;

        Subnet after = site.start(site.first);

        assertThat(after.snapshot().assessment().up()).isTrue();
        assertThat(speed(after, job)).isEqualTo(1);
        assertThatThrownBy(after.jobs()::known).hasMessageContaining("the jobs are not known");
        site.database.away = false;
        site.settle();
        assertThat(JobState.of(job, after.snapshot())).isEqualTo(JobState.ROUTED);
        assertThat(changedEntries(after)).isZero();
        after.jobs().remove("a", APPLY);
        bench.finish(after, after.sweepForJobs());
        assertThat(Bench.lfts(after)).isEqualTo(plain);
    }

    @Test
    void aJobThatExpiredWhileNoManagerRanLosesItsRoutesAtTheStart() {
        Subnet before = site.start(site.first);
        Map<Guid, LinearTable> plain = Bench.lfts(before);
        create(before, Duration.ofSeconds(20));
        site.settle();
        site.kill(before);
        bench.sim.runFor(Duration.ofSeconds(20));

        Subnet after = site.start(site.first);

        assertThat(Bench.lfts(after)).isEqualTo(plain);
        assertThat(rows()).isEmpty();
        assertThat(Bench.messages(after, EventType.JOB_EXPIRED)).hasSize(1);
    }

    @Test
    void aCreateOfUnknownOutcomeIsRoutedOnceItTurnsOutStored() {
        Subnet master = site.start(site.first);
        site.database.stall();
        assertThatThrownBy(() -> master.jobs().add(colliding("a", LONG), APPLY))
                .isInstanceOf(UnknownOutcomeException.class);
        assertThatThrownBy(() -> master.jobs().get("a")).isInstanceOf(StoreException.class);

        site.database.endStall(true);
        site.settle();

        assertThat(JobState.of(master.jobs().get("a"), master.snapshot())).isEqualTo(JobState.ROUTED);
    }

    @Test
    void jobsGoOnUnderAReplacedDatabaseUntilThatIsAccepted() {
        Subnet master = site.startWithTenant();
        Job job = create(master, LONG);

        site.database.replaceBy(SubnetStores.none());
        site.settle();
        assertThat(Site.problems(master)).contains(Kind.STORE_REPLACED);
        assertThat(speed(master, job)).isEqualTo(1);
        assertThatThrownBy(() -> master.jobs().remove("a", APPLY)).isInstanceOf(StoreException.class);

        master.policyStatus().confirmTakeover("a test");
        site.settle();
        assertThat(master.jobs().known()).isEmpty();
        assertThat(speed(master, job)).isEqualTo(0.5);
        create(master, LONG);
    }

    @Test
    void aJobIsPendingUntilTheSwitchTakesItsEntries() {
        Subnet master = site.start(site.first);
        Job wanted = colliding("a", LONG);
        Guid leaf = bench.sim.topology().peerOf(site.first).node();
        bench.sim.controls().silence(leaf, true);

        Job job = master.jobs().add(wanted, APPLY);
        SweepReport sweep = bench.finish(master, master.sweepForJobs());

        assertThat(sweep.state()).isNotEqualTo(SweepReport.State.SUCCEEDED);
        assertThat(JobState.of(job, master.snapshot())).isEqualTo(JobState.PENDING);
        assertThat(speed(master, job)).isEqualTo(0.5);
        bench.sim.controls().silence(leaf, false);
        bench.await(master, () -> JobState.of(job, master.snapshot()) == JobState.ROUTED);
        site.settle();
        assertThat(speed(master, job)).isEqualTo(1);
    }

    @Test
    void aJobWhoseRoutesFailedTheProofIsNotCalledRouted() {
        Subnet master = site.start(site.first);
        Job job = create(master, LONG);
        Snapshot real = master.snapshot();
        SubnetPlan whole = real.subnetPlan().orElseThrow();
        Plan plan = whole.forwarding();
        JobPlan refused = new JobPlan(plan.jobs().routes(), plan.proof(), new Refusal("jobs", "a credit loop", null));
        Plan without = new Plan(
                plan.lids(), plan.routes(), refused, plan.lfts(), plan.multicast(), plan.mftTrees(), plan.proof());

        Snapshot snapshot = new Snapshot(
                real,
                real.time(),
                real.fabric(),
                new SubnetPlan(whole.policy(), without, whole.pKeys(), whole.qos(), null));

        assertThat(JobState.of(job, snapshot)).isEqualTo(JobState.REFUSED);
    }

    @Test
    void speedsAreWorkedOutOnceAndARenewalMakesNoSnapshot() {
        Subnet master = site.start(site.first);
        Job job = create(master, LONG);
        var report = master.snapshot().jobReport(master.jobs().running());

        master.jobs().renew("a", job.expireTime().plus(LONG), APPLY);
        site.settle();

        assertThat(master.snapshot().jobReport(master.jobs().running())).isSameAs(report);
    }
}
