package dev.heddle.rpc;

import dev.heddle.format.LftWriter;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.rpc.Streams.Content;
import dev.heddle.topology.PortId;
import io.grpc.Status.Code;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The fabric in the formats of OpenSM and the diagnostic tools. */
@Configuration(proxyBeanMethods = false)
final class FabricExports {
    @Bean
    ExportFormat lftsExport() {
        return new ExportFormat(
                "lfts",
                "text/plain",
                "The acknowledged unicast tables, as OpenSM's opensm-lfts.dump. The file engine and heddle verify read it.",
                (view, request) -> out -> LftWriter.write(
                        view.topology(), view.lids(), view.snapshot().fabric()::lft, out));
    }

    @Bean
    ExportFormat ibnetdiscoverExport() {
        return new ExportFormat(
                "ibnetdiscover",
                "text/plain",
                "The topology, as ibnetdiscover prints it. ibsim, heddle route and heddle serve --topology read it.",
                (view, request) -> {
                    PortId local = view.snapshot().fabric().local();
                    if (local == null) {
                        throw Errors.of(
                                Code.FAILED_PRECONDITION,
                                "the fabric has not been discovered yet; wait for the first sweep");
                    }
                    return Content.ofText(
                            out -> TopologyWriter.write(new RootedTopology(view.topology(), local), view.lids(), out));
                });
    }
}
