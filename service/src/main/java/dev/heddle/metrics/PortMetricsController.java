package dev.heddle.metrics;

import dev.heddle.counters.PortMetrics;
import dev.heddle.rpc.Subnets;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Port counters have a page of their own, since a meter for each would be a million meters. */
@RestController
final class PortMetricsController {
    private final Subnets subnets;

    PortMetricsController(Subnets subnets) {
        this.subnets = subnets;
    }

    @GetMapping("/metrics/ports")
    void scrape(HttpServletResponse response) throws IOException {
        response.setContentType(PortMetrics.CONTENT_TYPE);
        PortMetrics.write(
                subnets.all().stream()
                        .map(subnet -> new PortMetrics.Source(
                                subnet.name(), subnet.snapshot().topology(), subnet.portCounters()))
                        .toList(),
                response.getOutputStream());
    }
}
