package dev.heddle.app.cli;

import dev.heddle.analysis.Balance;
import dev.heddle.format.OpenSmDumps;
import dev.heddle.format.TopologyReader;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.PhaseTimer;
import dev.heddle.plan.PhaseTimer.Phase;
import dev.heddle.plan.Plan;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.RoutingWarning;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.plan.UnroutableException;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.Routing;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.JobFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle route}: the planner of a live subnet, run on a file. */
@Command(
        name = "route",
        sortOptions = false,
        description = "Route a topology file, verify the tables, and print a report as JSON.",
        footer = "%nExit status: 0 with tables that may be installed, 1 without, 2 for bad input.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RouteCommand extends OfflineCommand {
    private static final int MAX_REPEATS = 10_000;
    private static final String HOST_ORDER = "host-order.dump";

    @Parameters(paramLabel = "FILE", description = TOPOLOGY_FILES)
    private Path file;

    @Mixin
    private RoutingOptions options;

    @Option(
            names = "--jobs",
            paramLabel = "FILE",
            description = "Give these jobs routes of their own, and report their speeds. "
                    + "A line is NAME ring|all-to-all|tree HOST HOST ...")
    private @Nullable Path jobsFile;

    @Option(names = "--repeat", paramLabel = "N", description = "Route N times, and report the median times.")
    private int repeat = 1;

    @Option(names = "--out", paramLabel = "DIR", description = "Write the tables there, as OpenSM dumps them.")
    private @Nullable Path folder;

    @Override
    int run(PrintWriter out) throws IOException {
        if (repeat < 1 || repeat > MAX_REPEATS) {
            throw new IllegalArgumentException("--repeat must be from 1 to " + MAX_REPEATS + ", not " + repeat);
        }
        List<String> warnings = new ArrayList<>();
        RoutingPolicy routing = options.policy(warnings::add);
        Topology topology = TopologyReader.read(file).topology();
        requireLids(topology, routing.lmc());
        List<JobFile.Entry> jobs = jobsFile == null ? List.of() : JobFile.read(jobsFile, topology);
        SubnetPolicy policy = policy(topology, routing, jobs);
        if (folder != null) {
            Files.createDirectories(folder);
        }
        Report report = new Report(topology);
        try (TerminalProgress progress = TerminalProgress.on(err())) {
            List<PhaseTimer> timers = new ArrayList<>();
            for (int round = 1; round < repeat; round++) {
                plan(topology, policy, timers, progress);
            }
            Plan plan = plan(topology, policy, timers, progress);
            report.rationale(plan.routing().rationale())
                    .sizes()
                    .seconds("routeSeconds", median(timers, Phase.ROUTING))
                    .seconds("verifySeconds", median(timers, Phase.VERIFYING));
            complete(plan, report, progress);
            List<RoutingWarning> unmet = RoutingWarning.of(routing.options(), topology, plan.routes());
            unmet.forEach(warning -> warnings.add(warning.detail()));
            report.warnings(warnings, unmet);
            if (!jobs.isEmpty()) {
                scoreJobs(plan, jobs, report, progress);
            }
        } catch (UnroutableException e) {
            warn(String.valueOf(e.getMessage()));
            return UNSOUND;
        }
        report.print(out);
        return ExitCode.OK;
    }

    private static void requireLids(Topology topology, int lmc) {
        LidMap lids = LidAssigner.assign(topology, lmc, Map.of());
        int without = topology.endPorts().size() - lids.ranges().size();
        if (without > 0) {
            throw new IllegalArgumentException("with an LMC of " + lmc + " no LID is left for " + without + " ports");
        }
    }

    /** Plans the broadcast group too, so that the verdict covers all that is written. */
    private static SubnetPolicy policy(Topology topology, RoutingPolicy routing, List<JobFile.Entry> jobs) {
        List<Job> running = IntStream.range(0, jobs.size())
                .mapToObj(i -> Job.unstored(jobs.get(i).name(), jobs.get(i).traffic(), i + 1))
                .toList();
        return SubnetPolicy.of(routing, RootMeasure.MAX_HOPS, List.of(broadcastGroup(topology)))
                .withJobs(new SubnetPolicy.Jobs(running, true));
    }

    private static Plan plan(
            Topology topology, SubnetPolicy policy, List<PhaseTimer> timers, TerminalProgress progress) {
        PhaseTimer timer = new PhaseTimer(System::nanoTime);
        timers.add(timer);
        progress.begin("routing");
        return new SubnetPlanner(timer, progress)
                .plan(Fabric.EMPTY, topology, policy, null)
                .forwarding();
    }

    private static Duration median(List<PhaseTimer> timers, Phase phase) {
        List<Duration> times =
                timers.stream().map(timer -> timer.elapsed(phase)).sorted().toList();
        return times.get((times.size() - 1) / 2)
                .plus(times.get(times.size() / 2))
                .dividedBy(2);
    }

    private void complete(Plan plan, Report report, TerminalProgress progress) throws IOException {
        Routing routing = plan.routing();
        progress.begin("measuring the balance");
        report.components(routing.tables().graph(), plan.hops())
                .balance(Balance.of(routing.tables(), plan.hops()))
                .verdict(plan.verdict())
                .refusals(plan.refusals());
        if (folder != null) {
            progress.begin("writing the tables");
            new OpenSmDumps(
                            routing.tables(),
                            routing.vls(),
                            plan.lids(),
                            plan.multicast().forwarding())
                    .writeTo(folder);
            writeHostOrder(folder.resolve(HOST_ORDER), routing.rationale().hostOrder());
        }
    }

    private static void scoreJobs(Plan plan, List<JobFile.Entry> jobs, Report report, TerminalProgress progress) {
        progress.begin("measuring the jobs");
        UnicastTables plain = plan.routes().routing().tables();
        JobFigures before = JobFigures.of(jobs, plain);
        report.withoutJobRoutes(before, Balance.of(plain, plan.hops()))
                .jobs(JobFigures.of(jobs, plan.routing().tables()), before);
    }

    private static TreeRequest broadcastGroup(Topology topology) {
        Set<Guid> adapters = topology.endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(EndPort::guid)
                .collect(Collectors.toSet());
        return new TreeRequest(new Lid(Lid.FIRST_MULTICAST), VlAssignment.MULTICAST_SERVICE_LEVEL, adapters, Set.of());
    }

    private static void writeHostOrder(Path file, List<Guid> order) throws IOException {
        if (order.isEmpty()) {
            Files.deleteIfExists(file);
        } else {
            Files.write(file, order.stream().map(Guid::toString).toList());
        }
    }
}
