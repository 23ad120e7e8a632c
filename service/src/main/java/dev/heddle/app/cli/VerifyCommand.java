package dev.heddle.app.cli;

import dev.heddle.analysis.Balance;
import dev.heddle.format.LftDump;
import dev.heddle.format.Place;
import dev.heddle.format.SlFileReader;
import dev.heddle.format.TopologyReader;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.job.JobFile;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle verify}: an audit of any manager's unicast tables. */
@Command(
        name = "verify",
        sortOptions = false,
        description = "Audit any manager's unicast tables, and print the findings and their witnesses as JSON.",
        footer = "%nExit status: 0 if the tables are sound, 1 if not or not known, 2 for bad input.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class VerifyCommand extends OfflineCommand {
    @Parameters(index = "0", paramLabel = "TOPOLOGY", description = "The output of ibnetdiscover, or an ibsim file.")
    private Path topologyFile;

    @Parameters(index = "1", paramLabel = "LFTS", description = "opensm-lfts.dump, or the output of dump_fts.")
    private Path tablesFile;

    @Option(names = "--adapters-only", description = "Leave out paths from and to the switches themselves.")
    private boolean adaptersOnly;

    @Option(
            names = "--several-lanes",
            description = "The tables rely on VLs, as those of lash or dfsssp do: do not look for credit loops.")
    private boolean severalVls;

    @Option(names = "--path-sl", paramLabel = "FILE", description = "The SL of each path, as for ibdmchk -c.")
    private @Nullable Path pathLevelsFile;

    @Option(names = "--sl2vl", paramLabel = "FILE", description = "The SL2VL tables, as for ibdmchk -d.")
    private @Nullable Path vlMapsFile;

    @Option(
            names = "--jobs",
            paramLabel = "FILE",
            description = "Report the speeds of these jobs. A line is NAME ring|all-to-all|tree HOST HOST ...")
    private @Nullable Path jobsFile;

    private final List<String> notes = new ArrayList<>();

    @Override
    int run(PrintWriter out) {
        if ((pathLevelsFile == null) != (vlMapsFile == null)) {
            throw new IllegalArgumentException("--path-sl and --sl2vl go together");
        }
        Topology whole = TopologyReader.read(topologyFile).topology();
        List<JobFile.Entry> jobs = jobsFile == null ? List.of() : JobFile.read(jobsFile, whole);
        Report report = new Report(whole).sizes();
        Verdict verdict;
        try (TerminalProgress progress = TerminalProgress.on(err())) {
            progress.begin("reading the tables");
            LftDump dump = LftDump.read(tablesFile);
            checkFit(whole, dump);
            Topology topology = lessOmittedPort(whole, dump);
            SwitchGraph graph = SwitchGraph.of(topology);
            UnicastTables tables = dump.tablesFor(Destinations.of(graph, dump.lmcIn(topology)));
            HopMatrix hops = HopMatrix.of(graph);
            Optional<VlAssignment> vls = readVls(tables.destinations(), dump.lidsIn(topology), hops);
            progress.begin("verifying");
            long start = System.nanoTime();
            verdict =
                    vls.map(known -> Verifier.verify(tables, known, scope())).orElseGet(() -> verifyWithoutVls(tables));
            report.seconds("verifySeconds", Duration.ofNanos(System.nanoTime() - start));
            progress.begin("measuring the balance");
            report.components(graph, hops)
                    .balance(Balance.of(tables, hops))
                    .verdict(verdict)
                    .notes(notes);
            if (!jobs.isEmpty()) {
                progress.begin("measuring the jobs");
                report.jobs(JobFigures.of(jobs, tables), null);
            }
        }
        report.print(out);
        return verdict.isSound() ? ExitCode.OK : UNSOUND;
    }

    private Scope scope() {
        return adaptersOnly ? Scope.ADAPTERS : Scope.ALL_PORTS;
    }

    private Optional<VlAssignment> readVls(Destinations destinations, LidMap lids, HopMatrix hops) {
        if (pathLevelsFile == null || vlMapsFile == null) {
            return Optional.empty();
        }
        IntPredicate isEnd = sw -> !adaptersOnly || destinations.adapterCount(sw) > 0;
        return Optional.of(new SlFileReader(destinations, new Addressing(destinations, lids))
                .read(
                        pathLevelsFile,
                        vlMapsFile,
                        (from, to) -> hops.connected(from, to) && isEnd.test(from) && isEnd.test(to)));
    }

    private Verdict verifyWithoutVls(UnicastTables tables) {
        Scope scope = scope();
        if (severalVls) {
            return Verifier.verifyWithUnknownVls(tables, scope);
        }
        Verdict verdict = Verifier.verify(tables, VlAssignment.SINGLE, scope);
        if (verdict.totals().creditLoops() > 0) {
            notes.add("All traffic was taken to be on one VL. If the engine spreads it over several, "
                    + "give --path-sl and --sl2vl, or else --several-lanes.");
        }
        if (!verdict.isSound()
                && !adaptersOnly
                && Verifier.verify(tables, VlAssignment.SINGLE, Scope.ADAPTERS).isSound()) {
            notes.add("The routes between adapters are sound: every fault involves a switch's own traffic.");
        }
        return verdict;
    }

    private void checkFit(Topology topology, LftDump dump) {
        Place file = new Place(tablesFile.toString(), 0);
        for (Node sw : topology.switches()) {
            if (!dump.tables().containsKey(sw.guid())) {
                throw file.error("switch " + sw.guid() + " has no table; is the file cut short, or of another fabric?");
            }
        }
        if (dump.lidsIn(topology).ranges().isEmpty()) {
            throw file.error("neither it nor the topology says which port has which LID: run dump_fts without -n");
        }
        int strangers = dump.tables().size() - topology.switches().size();
        if (strangers > 0) {
            notes.add("Tables for switches that are not in the topology were left out: " + strangers + ".");
        }
    }

    /** The entries that dump_fts drops are no fault of the fabric. */
    private Topology lessOmittedPort(Topology topology, LftDump dump) {
        Optional<EndPort> omitted = dump.omittedLid().flatMap(lid -> ownerOf(lid, topology, dump.lidsIn(topology)));
        if (omitted.isEmpty()) {
            return topology;
        }
        EndPort port = omitted.get();
        PortId peer = port.port().peer();
        notes.add("dump_fts leaves out the highest LID when it is a multiple of 64, here "
                + dump.omittedLid().get() + ", so the paths of "
                + (peer == null ? "all switches" : "port " + port.guid()) + " were not checked.");
        adaptersOnly |= peer == null;
        return peer == null ? topology : topology.without(Set.of(new Link(port.id(), peer)), Set.of());
    }

    /** The port that the LID is known to belong to, or else the only one that has none. */
    private static Optional<EndPort> ownerOf(Lid lid, Topology topology, LidMap lids) {
        List<EndPort> unnamed = topology.endPorts().stream()
                .filter(port -> !lids.lidOf(port.guid()).isUnicast()
                        || lids.lidOf(port.guid()).equals(lid))
                .toList();
        return unnamed.stream()
                .filter(port -> unnamed.size() == 1 || port.port().lid().equals(lid))
                .findFirst();
    }
}
