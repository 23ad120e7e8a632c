package dev.heddle.web.metrics;

import dev.heddle.manager.counters.PortMetrics;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.web.rest.BufferedResponse;
import dev.heddle.web.rpc.ClientOutput;
import dev.heddle.web.rpc.Ticket;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.tomcat.util.http.parser.AcceptEncoding;
import org.springframework.http.HttpHeaders;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;

/** Port counters have a page of their own, since a meter for each would be a million meters. */
@RestController
final class PortMetricsController {
    private static final String GZIP = "gzip";

    /** A scrape keeps each port's labels and totals until its last line has left. */
    private static final long BYTES_PER_PORT = 400;

    private final Subnets subnets;

    PortMetricsController(Subnets subnets) {
        this.subnets = subnets;
    }

    @GetMapping("/metrics/ports")
    void scrape(
            @RequestHeader(name = HttpHeaders.ACCEPT_ENCODING, defaultValue = "") String accepted,
            HttpServletResponse response)
            throws IOException {
        Ticket ticket = Ticket.current();
        List<PortMetrics.Source> sources = sources();
        ticket.hold(BYTES_PER_PORT * portCount(sources));
        ticket.startTransfer();
        response.setContentType(PortMetrics.CONTENT_TYPE);
        response.addHeader(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
        OutputStream out =
                new ClientOutput(ticket, BufferedResponse.bypass(response).getOutputStream());
        if (AcceptEncoding.parse(new StringReader(accepted)).stream()
                .anyMatch(coding -> coding.getEncoding().equalsIgnoreCase(GZIP))) {
            response.setHeader(HttpHeaders.CONTENT_ENCODING, GZIP);
            out = new QuickGzip(out);
        }
        PortMetrics.write(sources, out);
        // The stream is ended only now, so that a scrape that failed does not end like a whole one.
        out.close();
    }

    private List<PortMetrics.Source> sources() {
        return subnets.all().stream()
                .map(subnet -> new PortMetrics.Source(
                        subnet.name(),
                        subnet.snapshot().topology(),
                        subnet.links().counters(),
                        silencedPorts(subnet)))
                .toList();
    }

    /** Those of missing links too, whose counters a rule may still look back on. */
    private static List<PortMetrics.PortLabel> silencedPorts(Subnet subnet) {
        if (subnet.drains().all().isEmpty() && subnet.acknowledgements().all().isEmpty()) {
            return List.of();
        }
        History history = subnet.history();
        return Stream.concat(
                        subnet.snapshot().topology().links().stream(),
                        history.missing().links().stream().map(Missing.MissingLink::link))
                .filter(history.expectedFaults()::covers)
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .distinct()
                .flatMap(end -> history
                        .lastSeen(end.node())
                        .flatMap(node -> node.port(node.isSwitch() ? 0 : end.number()))
                        .map(port -> new PortMetrics.PortLabel(port.guid(), end.number()))
                        .stream())
                .toList();
    }

    private static long portCount(List<PortMetrics.Source> sources) {
        return sources.stream()
                .flatMap(source -> source.topology().nodes().stream())
                .mapToLong(node -> node.ports().size())
                .sum();
    }

    /** Prometheus asks for gzip. At Tomcat's level, which cannot be set, that takes longer than all the rest. */
    private static final class QuickGzip extends GZIPOutputStream {
        private static final int BUFFER = 1 << 16;

        QuickGzip(OutputStream out) throws IOException {
            super(out, BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
