package dev.heddle.web.rpc;

import com.google.common.base.CaseFormat;
import dev.heddle.api.v1.DownloadExportRequest;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.format.LftDumpWriter;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.export.Csv;
import dev.heddle.format.export.GraphvizWriter;
import dev.heddle.format.export.SlurmTree;
import dev.heddle.manager.opensm.OpenSmExport;
import dev.heddle.manager.opensm.OpenSmFolder;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.policy.partition.PartitionFileWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files under {@code exports}, in the order in which they are listed. */
enum ExportFormat {
    EXPECTED_TOPOLOGY("text/plain", "The expected topology, as it was uploaded or saved."),
    GRAPHVIZ("text/vnd.graphviz", "The nodes and cables in Graphviz's DOT language."),
    IBNETDISCOVER(
            "text/plain",
            "The topology, as ibnetdiscover prints it. ibsim, heddle route and heddle serve --topology read it."),
    LFTS(
            "text/plain",
            "The acknowledged unicast tables, as OpenSM's opensm-lfts.dump. The file engine and heddle verify read it."),
    LINKS_CSV("text/csv", "A row for each link, with both ends, its state and its rate."),
    OPENSM(
            "application/zip",
            "The files with which OpenSM keeps the LIDs, routes and partitions. Its README has the steps."),
    PARTITIONS("text/plain", "The partitions, as OpenSM's partitions.conf."),
    PORTS_CSV("text/csv", "A row for each port, cabled or not, with its peer."),
    QOS_POLICY("text/plain", "The QoS policy, as OpenSM's qos-policy.conf; empty if there is none."),
    SLURM("text/plain", "Slurm's topology.conf for topology/tree. It takes the adapter filter."),
    SLURM_YAML("application/yaml", "Slurm's topology.yaml with one tree topology. It takes the adapter filter.");

    final String mediaType;
    final String description;

    ExportFormat(String mediaType, String description) {
        this.mediaType = mediaType;
        this.description = description;
    }

    /** The last part of its resource name. */
    String id() {
        return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, name());
    }

    /** Refuses a request at once. The file is written later, from the same view. */
    Content content(View view, DownloadExportRequest request, LiveSettings settings) {
        String adapter = request.getAdapter();
        if (!request.getInstallPath().isEmpty() && this != OPENSM) {
            throw Errors.invalid("install_path", "applies to opensm, not to " + id());
        }
        if (!adapter.isEmpty() && this != SLURM && this != SLURM_YAML) {
            throw Errors.invalid("adapter", "applies to slurm and slurm-yaml, not to " + id());
        }
        return switch (this) {
            case EXPECTED_TOPOLOGY -> text(view.subnet().cabling().text());
            case GRAPHVIZ -> Content.ofText(out -> GraphvizWriter.write(view.topology(), out));
            case IBNETDISCOVER -> {
                RootedTopology fabric = view.rootedTopology();
                yield Content.ofText(out -> TopologyWriter.write(fabric, view.lids(), out));
            }
            case LFTS ->
                out -> LftDumpWriter.write(
                        view.topology(), view.lids(), view.snapshot().fabric()::lft, out);
            case LINKS_CSV -> Content.ofText(csv(view)::writeLinks);
            case OPENSM -> openSm(view, request.getInstallPath(), settings)::writeZip;
            case PARTITIONS ->
                text(PartitionFileWriter.write(view.subnet().policyStatus().wholePartitionPolicy()));
            case PORTS_CSV -> Content.ofText(csv(view)::writePorts);
            case QOS_POLICY -> text(view.subnet().qosRules().known().text());
            case SLURM -> Content.ofText(slurmTree(view, adapter)::writeConf);
            case SLURM_YAML -> Content.ofText(slurmTree(view, adapter)::writeYaml);
        };
    }

    private static Content text(String text) {
        return Content.ofText(out -> out.append(text));
    }

    private static OpenSmFolder openSm(View view, String installPath, LiveSettings settings) {
        String path = installPath.isEmpty() ? OpenSmFolder.USUAL_PATH : installPath;
        if (!OpenSmFolder.PLAIN_PATH.matcher(path).matches()) {
            throw Errors.invalid("install_path", "must be an absolute path of up to 200 letters, digits and ._/@+-");
        }
        String name = view.subnet().name();
        String prefix = name.equals(Subnets.FIRST) ? "heddle." : "heddle.subnets." + name + ".";
        Map<String, String> given = settings.inForce().entries().stream()
                .filter(entry -> entry.key().startsWith(prefix) && entry.source() != LiveSettings.Source.DEFAULT)
                .collect(Collectors.toMap(entry -> entry.key().substring(prefix.length()), LiveSettings.Entry::value));
        return OpenSmExport.of(view.subnet(), view.snapshot(), path, given);
    }

    private static Csv csv(View view) {
        return new Csv(view.snapshot().fabric(), view.topology(), view.lids());
    }

    /** An empty file would replace a site's working one, so it is an error instead. */
    private static SlurmTree slurmTree(View view, String adapter) {
        SlurmTree tree = new SlurmTree(view.topology(), adapterFilter(adapter));
        if (tree.isEmpty()) {
            throw adapter.isBlank()
                    ? Errors.of(ErrorReason.NOT_ALLOWED, "no adapter on a switch has a host's name in its description")
                    : Errors.notFound("adapter", "no host has an adapter named '" + adapter + "'");
        }
        return tree;
    }

    /** Names between commas, each matching exactly or, with a star at its end, as a prefix. */
    private static Predicate<String> adapterFilter(String text) {
        List<String> wanted = Stream.of(text.split(",", -1)).map(String::strip).toList();
        if (wanted.size() > 64) {
            throw Errors.invalid("adapter", "can list 64 names at most");
        }
        return adapter -> text.isBlank()
                || wanted.stream()
                        .anyMatch(name -> name.endsWith("*")
                                ? adapter.regionMatches(true, 0, name, 0, name.length() - 1)
                                : adapter.equalsIgnoreCase(name));
    }
}
