package dev.heddle.rpc;

import dev.heddle.api.v1.DownloadExportRequest;
import dev.heddle.export.Csv;
import dev.heddle.export.GraphvizWriter;
import dev.heddle.export.SlurmTree;
import dev.heddle.partition.PartitionFileWriter;
import dev.heddle.rpc.Streams.Content;
import io.grpc.Status.Code;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The fabric and its policy as files for the rest of a site. */
@Configuration(proxyBeanMethods = false)
final class SiteExports {
    @Bean
    ExportFormat slurmExport() {
        return new ExportFormat(
                "slurm",
                "text/plain",
                "Slurm's topology.conf for topology/tree. It takes the adapter filter.",
                (view, request) -> Content.ofText(slurmTree(view, request)::writeConf));
    }

    @Bean
    ExportFormat slurmYamlExport() {
        return new ExportFormat(
                "slurm-yaml",
                "application/yaml",
                "Slurm's topology.yaml with one tree topology. It takes the adapter filter.",
                (view, request) -> Content.ofText(slurmTree(view, request)::writeYaml));
    }

    @Bean
    ExportFormat graphvizExport() {
        return new ExportFormat(
                "graphviz",
                "text/vnd.graphviz",
                "The nodes and cables in Graphviz's DOT language.",
                (view, request) -> Content.ofText(out -> GraphvizWriter.write(view.topology(), out)));
    }

    @Bean
    ExportFormat linksExport() {
        return new ExportFormat(
                "links-csv",
                "text/csv",
                "A row for each link, with both ends, its state and its rate.",
                (view, request) -> Content.ofText(csv(view)::writeLinks));
    }

    @Bean
    ExportFormat portsExport() {
        return new ExportFormat(
                "ports-csv",
                "text/csv",
                "A row for each port, cabled or not, with its peer.",
                (view, request) -> Content.ofText(csv(view)::writePorts));
    }

    @Bean
    ExportFormat partitionsExport() {
        return new ExportFormat(
                "partitions", "text/plain", "The partitions, as OpenSM's partitions.conf.", (view, request) -> {
                    String text =
                            PartitionFileWriter.write(view.subnet().partitions().storedPolicy());
                    return Content.ofText(out -> out.append(text));
                });
    }

    @Bean
    ExportFormat expectedTopologyExport() {
        return new ExportFormat(
                "expected-topology",
                "text/plain",
                "The expected topology, as it was uploaded or saved.",
                (view, request) -> {
                    String text = view.subnet().cabling().text();
                    return Content.ofText(out -> out.append(text));
                });
    }

    private static Csv csv(View view) {
        return new Csv(view.snapshot().fabric(), view.topology(), view.lids());
    }

    /** An empty file would replace a site's working one, so it is an error instead. */
    private static SlurmTree slurmTree(View view, DownloadExportRequest request) {
        SlurmTree tree = new SlurmTree(view.topology(), adapterFilter(request.getAdapter()));
        if (tree.isEmpty()) {
            throw request.getAdapter().isBlank()
                    ? Errors.of(Code.FAILED_PRECONDITION, "no adapter on a switch has a host's name in its description")
                    : Errors.notFound("adapter", "no host has an adapter named '" + request.getAdapter() + "'");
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
