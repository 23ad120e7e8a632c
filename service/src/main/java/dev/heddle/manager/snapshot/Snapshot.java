package dev.heddle.manager.snapshot;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.heddle.analysis.Balance;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.analysis.PathTracer;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.RoutingWarning;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.port.PortTimers;
import dev.heddle.policy.qos.QosRules;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A subnet at one moment: what its devices acknowledged, what this manager intends, and how the two stand. */
public final class Snapshot {
    public static final Snapshot EMPTY =
            new Snapshot(0, Instant.EPOCH, Fabric.EMPTY, Layout.EMPTY, null, Assessment.NONE);

    /** The paths between adapters on each channel of {@link #graph}, and the figures that sum them up. */
    public record Load(ChannelLoads channels, Balance balance) {}

    /**
     * What paths are told beside their route.
     *
     * @param subnetTimeout not that of the manager's own port, since some ports do not show the value that they were given
     */
    public record PathTerms(VlAssignment vls, QosRules rules, int subnetTimeout) {
        private static PathTerms of(@Nullable SubnetPlan plan) {
            return plan == null
                    ? new PathTerms(VlAssignment.SINGLE, QosRules.NONE, PortTimers.DEFAULT.subnetTimeout())
                    : new PathTerms(
                            plan.forwarding().routing().vls(),
                            plan.qosRules(),
                            plan.policy().endPorts().subnetTimeout());
        }
    }

    private final long revision;
    private final long unicastRevision;
    private final Instant time;
    private final Fabric fabric;
    private final Layout layout;
    private final @Nullable SubnetPlan plan;
    private final Assessment assessment;
    private final PathTerms terms;

    // The first reader works these out, so that a sweep does not pay for what nobody asks.
    private final Supplier<PathTracer> tracer;
    private final Supplier<PathQos> pathQos;
    private final Supplier<Load> load;
    private final AtomicReference<@Nullable JobReport> jobReport;

    /** @param plan absent unless this manager is master; it is for the same switches as the layout */
    public Snapshot(
            long revision,
            Instant time,
            Fabric fabric,
            Layout layout,
            @Nullable SubnetPlan plan,
            Assessment assessment) {
        this(revision, time, fabric, layout, plan, assessment, PathTerms.of(plan), true);
    }

    /**
     * For the SA of a master that has no plan yet. It is never published.
     *
     * @param hasTables false if the LFTs have not been read, and every path is taken to arrive
     */
    public static Snapshot early(Instant time, Fabric fabric, Layout layout, PathTerms terms, boolean hasTables) {
        return new Snapshot(0, time, fabric, layout, null, Assessment.NONE, terms, hasTables);
    }

    private Snapshot(
            long revision,
            Instant time,
            Fabric fabric,
            Layout layout,
            @Nullable SubnetPlan plan,
            Assessment assessment,
            PathTerms terms,
            boolean hasTables) {
        this.terms = terms;
        this.revision = revision;
        this.unicastRevision = revision;
        this.time = time;
        this.fabric = fabric;
        this.layout = layout;
        this.plan = plan;
        this.assessment = assessment;
        jobReport = new AtomicReference<>();
        tracer = Suppliers.memoize(() -> hasTables
                ? new PathTracer(layout.graph(), layout.lids(), fabric::lft, terms.vls())
                : PathTracer.withoutTables(layout.graph(), layout.lids(), terms.vls()));
        pathQos = Suppliers.memoize(() -> new PathQos(this, terms.rules()));
        load = Suppliers.memoize(() -> {
            UnicastTables tables = installedTables();
            ChannelLoads channels = ChannelLoads.of(tables);
            return new Load(channels, Balance.of(tables, layout.hops(), channels));
        });
    }

    /** The next snapshot after a change of multicast alone, which keeps what was worked out from the unicast tables. */
    public Snapshot(Snapshot previous, Instant time, Fabric fabric, SubnetPlan plan) {
        revision = previous.revision + 1;
        unicastRevision = previous.unicastRevision;
        this.time = time;
        this.fabric = fabric;
        this.plan = plan;
        layout = previous.layout;
        terms = previous.terms;
        assessment = previous.assessment.up()
                ? previous.assessment.withVerdict(plan.forwarding().verdict())
                : previous.assessment;
        tracer = previous.tracer;
        pathQos = previous.pathQos;
        load = previous.load;
        jobReport = previous.jobReport;
    }

    /** Rises whenever anything in the snapshot has changed, and starts anew with the process. */
    public long revision() {
        return revision;
    }

    /** The revision of the last snapshot that changed more than multicast. */
    public long unicastRevision() {
        return unicastRevision;
    }

    public Instant time() {
        return time;
    }

    public Fabric fabric() {
        return fabric;
    }

    public Layout layout() {
        return layout;
    }

    /** All links, including those that routing avoids. */
    public Topology topology() {
        return layout.topology();
    }

    public LidMap lids() {
        return layout.lids();
    }

    public SwitchGraph graph() {
        return layout.graph();
    }

    public HopMatrix hops() {
        return layout.hops();
    }

    public Optional<Plan> plan() {
        return subnetPlan().map(SubnetPlan::forwarding);
    }

    public Optional<SubnetPlan> subnetPlan() {
        return Optional.ofNullable(plan);
    }

    /** What the lists among these options ask for in vain. */
    public List<RoutingWarning> routingWarnings(EngineOptions options) {
        return RoutingWarning.of(options, topology(), plan().map(Plan::routes).orElse(null));
    }

    public Assessment assessment() {
        return assessment;
    }

    /** The SLs of another manager's paths are not known, and show as 0. */
    public VlAssignment vls() {
        return terms.vls();
    }

    int subnetTimeout() {
        return terms.subnetTimeout();
    }

    /** The prefix that the manager's own port has. */
    public long subnetPrefix() {
        return Optional.ofNullable(fabric.local())
                .flatMap(fabric::port)
                .map(port -> port.info().get(PortInfo.GID_PREFIX))
                .filter(prefix -> prefix != 0)
                .orElse(Gid.DEFAULT_PREFIX);
    }

    /** The SL of this manager's requests to a port's general services: its path's, or else the one given for the SA. */
    public int slFromManager(Lid to) {
        return Optional.ofNullable(fabric.local())
                .flatMap(fabric::port)
                .map(local -> vls().isSingle()
                        ? local.info().get(PortInfo.MASTER_SM_SL)
                        : tracer().summarize(local.info().lid().value(), to.value())
                                .serviceLevel())
                .orElse(0);
    }

    /** Follows packets through the acknowledged tables. */
    public PathTracer tracer() {
        return Objects.requireNonNull(tracer.get());
    }

    /** The QoS policy that the plan was proved for, on the acknowledged tables. */
    public PathQos pathQos() {
        return Objects.requireNonNull(pathQos.get());
    }

    /** Worked out from the acknowledged tables when first asked for. */
    public Load load() {
        return Objects.requireNonNull(load.get());
    }

    /** How these jobs fare on the acknowledged tables. The report on the last jobs that were asked for is kept. */
    public JobReport jobReport(List<Job> jobs) {
        synchronized (jobReport) {
            JobReport report = jobReport.get();
            if (report == null || !Job.areSame(report.jobs(), jobs)) {
                report = isAsPlanned()
                        ? JobReport.under(plan().orElseThrow(), jobs)
                        : new JobReport(jobs, installedTables(), plan().orElse(null));
                jobReport.set(report);
            }
            return report;
        }
    }

    /** Whether the acknowledged unicast tables are known to be the plan's, which then need not be copied to be read. */
    boolean isAsPlanned() {
        return plan != null && assessment.up() && assessment.verdict() != null;
    }

    /** The acknowledged unicast tables by destination, made on each call. */
    public UnicastTables installedTables() {
        return layout.tables(fabric::lft);
    }
}
