package dev.heddle.app.cli;

import dev.heddle.app.server.EngineHints;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how to route, which mean the same to {@code serve} and {@code route}. */
final class RoutingOptions {
    @Option(
            names = "--engine",
            paramLabel = "NAME[,NAME...]",
            completionCandidates = EngineNames.class,
            description = "Routing engines to try in turn, then auto: ${COMPLETION-CANDIDATES}. Default: auto.")
    private @Nullable String engine;

    @Option(
            names = "--max-vls",
            paramLabel = "N",
            description = "Virtual lanes that routing may use. Default: 1 for auto, else what the ports offer.")
    private @Nullable Integer maxVls;

    @Option(names = "--allow-credit-loops", description = "Accept tables whose only fault is a credit loop.")
    private boolean allowCreditLoops;

    @Option(names = "--lmc", paramLabel = "N", description = "Give each adapter port 2^N LIDs. Default: 0.")
    private int lmc;

    @Option(names = "--root-guid-file", paramLabel = "FILE", description = "The top switches, for updn and ftree.")
    private String rootGuidFile = "";

    @Option(
            names = "--cn-guid-file",
            paramLabel = "FILE",
            description = "The compute nodes, for ftree, sssp and dfsssp.")
    private String cnGuidFile = "";

    @Option(names = "--io-guid-file", paramLabel = "FILE", description = "The I/O nodes, for ftree, sssp and dfsssp.")
    private String ioGuidFile = "";

    @Option(
            names = "--torus-config",
            paramLabel = "FILE",
            description = "OpenSM's torus-2QoS.conf, for torus-2QoS and auto.")
    private String torusConfig = "";

    @Option(names = "--lfts-file", paramLabel = "FILE", description = "The tables for the file engine to load.")
    private String lftsFile = "";

    @Option(
            names = "--guid-routing-order-file",
            paramLabel = "FILE",
            description = "The ports to route first, in order, for minhop, updn and dnup.")
    private String guidRoutingOrderFile = "";

    @Option(
            names = "--port-prof-ignore-file",
            paramLabel = "FILE",
            description = "The ports whose routes do not count as load, for minhop, updn and dnup.")
    private String portProfIgnoreFile = "";

    @Option(names = "--hop-weights-file", paramLabel = "FILE", description = "The costs of out ports, for minhop.")
    private String hopWeightsFile = "";

    @Option(
            names = "--port-groups-file",
            paramLabel = "FILE",
            description = "NVIDIA's port groups, which the files of roots, compute nodes and I/O nodes may name.")
    private String portGroupsFile = "";

    /** @throws IllegalArgumentException for a value or a file that cannot be used */
    RoutingPolicy policy(Consumer<String> warnings) {
        EngineHints hints = new EngineHints(
                List.of(),
                rootGuidFile,
                cnGuidFile,
                ioGuidFile,
                torusConfig,
                lftsFile,
                guidRoutingOrderFile,
                portProfIgnoreFile,
                hopWeightsFile,
                portGroupsFile);
        RoutingPolicy policy = RoutingPolicy.DEFAULT
                .withOptions(hints.read(warnings))
                .withEngines(engine == null ? List.of() : List.of(engine.split(",", -1)))
                .withAllowCreditLoops(allowCreditLoops)
                .withLmc(lmc);
        return maxVls == null ? policy : policy.withMaxVls(maxVls);
    }

    static final class EngineNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return EngineCatalogue.names().iterator();
        }
    }
}
