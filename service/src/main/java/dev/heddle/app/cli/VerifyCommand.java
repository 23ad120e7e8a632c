package dev.heddle.app.cli;

import dev.heddle.analysis.Balance;
import dev.heddle.format.LftDump;
import dev.heddle.format.MftDump;
import dev.heddle.format.Place;
import dev.heddle.format.SlFileReader;
import dev.heddle.format.TableDump;
import dev.heddle.format.TopologyReader;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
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
import dev.heddle.verify.Proof;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle verify}: an audit of any manager's forwarding tables. */
@Command(
        name = "verify",
        sortOptions = false,
        description = "Audit any manager's forwarding tables, and print the findings and their witnesses as JSON.",
        footer = "%nExit status: 0 if the tables are sound, 1 if not or not known, 2 for bad input.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class VerifyCommand extends OfflineCommand {
    @Parameters(index = "0", paramLabel = "TOPOLOGY", description = TOPOLOGY_FILES)
    private Path topologyFile;

    @Parameters(
            index = "1",
            paramLabel = "LFTS",
            description = "opensm-lfts.dump, a .fdbs file, or the output of dump_fts.")
    private Path tablesFile;

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "MFTS",
            description = "A .mcfdbs file, or the output of dump_fts -M, unless LFTS has that too.")
    private @Nullable Path multicastFile;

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
            TableDump both = TableDump.read(tablesFile);
            LftDump dump = both.unicast();
            checkFit(whole, dump);
            Topology topology = lessOmittedPort(whole, dump);
            SwitchGraph graph = SwitchGraph.of(topology);
            UnicastTables tables = dump.tablesFor(Destinations.of(graph, dump.lmcIn(topology)));
            HopMatrix hops = HopMatrix.of(graph);
            Optional<VlAssignment> vls = readVls(tables.destinations(), dump.lidsIn(topology), hops);
            Optional<MftDump> mfts =
                    multicastFile == null ? both.multicast() : Optional.of(TableDump.readMulticast(multicastFile));
            List<MulticastTree> trees =
                    mfts.map(read -> trees(read, whole, topology)).orElse(List.of());
            progress.begin("verifying");
            long start = System.nanoTime();
            verdict = vls.map(known -> verify(tables, known, trees)).orElseGet(() -> verifyWithoutVls(tables, trees));
            report.seconds("verifySeconds", Duration.ofNanos(System.nanoTime() - start));
            progress.begin("measuring the balance");
            report.components(graph, hops)
                    .balance(Balance.of(tables, hops))
                    .verdict(verdict)
                    .notes(notes);
            mfts.ifPresent(read -> report.multicastTrees(trees.size()));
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

    private List<MulticastTree> trees(MftDump mfts, Topology whole, Topology checked) {
        Path file = multicastFile == null ? tablesFile : multicastFile;
        if (mfts.listsEmptyTables()) {
            requireAll(whole, mfts.tables().keySet(), file, "multicast table");
        }
        long strangers = mfts.tables().keySet().stream()
                .filter(guid -> whole.node(guid).filter(Node::isSwitch).isEmpty())
                .count();
        if (strangers > 0 && strangers == mfts.tables().size()) {
            throw new Place(file.toString(), 0)
                    .error("none of its switches is in the topology; is it of another fabric?");
        }
        if (strangers > 0) {
            notes.add("Multicast tables for switches that are not in the topology were left out: " + strangers + ".");
        }
        Set<PortId> leftOut = whole.links().stream()
                .filter(link -> !checked.has(link))
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .collect(Collectors.toSet());
        List<MulticastTree> trees = mfts.treesIn(checked, leftOut);
        if (trees.isEmpty()) {
            notes.add("The multicast tables have no entry, so the verdict holds for unicast traffic only.");
        }
        return trees;
    }

    private Verdict verify(UnicastTables tables, VlAssignment vls, List<MulticastTree> trees) {
        Proof unicast = Verifier.prove(tables, vls, null, scope());
        Verdict verdict =
                trees.isEmpty() ? unicast.verdict() : unicast.withTrees(trees).verdict();
        if (unicast.verdict().isSound() && !verdict.isSound()) {
            notes.add("The unicast routes are sound alone: every fault involves a multicast tree.");
        }
        return verdict;
    }

    private Verdict verifyWithoutVls(UnicastTables tables, List<MulticastTree> trees) {
        if (severalVls) {
            return Verifier.verifyWithUnknownVls(tables, scope(), trees);
        }
        Verdict verdict = verify(tables, VlAssignment.SINGLE, trees);
        if (verdict.totals().creditLoops() > 0) {
            notes.add("All traffic was taken to be on one VL. If the engine spreads it over several, "
                    + "give --path-sl and --sl2vl, or else --several-lanes.");
        }
        if (!verdict.isSound()
                && !adaptersOnly
                && Verifier.prove(tables, VlAssignment.SINGLE, null, Scope.ADAPTERS)
                        .withTrees(trees)
                        .verdict()
                        .isSound()) {
            notes.add("The routes between adapters are sound: every fault involves a switch's own traffic.");
        }
        return verdict;
    }

    private static void requireAll(Topology topology, Set<Guid> listed, Path file, String table) {
        for (Node sw : topology.switches()) {
            if (!listed.contains(sw.guid())) {
                throw new Place(file.toString(), 0)
                        .error("switch " + sw.guid() + " has no " + table
                                + "; is the file cut short, or of another fabric?");
            }
        }
    }

    private void checkFit(Topology topology, LftDump dump) {
        requireAll(topology, dump.tables().keySet(), tablesFile, "table");
        if (dump.lidsIn(topology).ranges().isEmpty()) {
            throw new Place(tablesFile.toString(), 0)
                    .error("neither it nor the topology says which port has which LID: "
                            + "give a topology with LIDs, such as opensm-subnet.lst, or run dump_fts without -n");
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
