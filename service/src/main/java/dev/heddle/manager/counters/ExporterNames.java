package dev.heddle.manager.counters;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import java.util.Locale;

/** The names under which treydock/infiniband_exporter shows each counter, so that its dashboards and rules work. */
public final class ExporterNames {
    private ExporterNames() {}

    /** What follows {@code infiniband_switch_port_} or {@code infiniband_hca_port_}, less {@code _total}. */
    public static String of(PortCounter counter) {
        return switch (counter) {
            case SYMBOL_ERRORS -> "symbol_error";
            case LINK_ERROR_RECOVERIES -> "link_error_recovery";
            case REMOTE_PHYSICAL_ERRORS -> "receive_remote_physical_errors";
            case SWITCH_RELAY_ERRORS -> "receive_switch_relay_errors";
            case LINK_INTEGRITY_ERRORS -> "local_link_integrity_errors";
            case BUFFER_OVERRUNS -> "excessive_buffer_overrun_errors";
            case TRANSMIT_DATA -> "transmit_data_bytes";
            case RECEIVE_DATA -> "receive_data_bytes";
            default -> counter.name().toLowerCase(Locale.ROOT);
        };
    }

    static String typeOf(Node node) {
        return switch (node.type()) {
            case SWITCH -> "SW";
            case ADAPTER -> "CA";
            case ROUTER -> "RT";
        };
    }

    /**
     * The signalling rate of a link, with the exporter's figures: it leaves out the error correction of HDR and NDR. Its
     * 250 Gb/s for a lane of XDR is not followed, since a full link would show as four fifths used.
     */
    static long rawBytesPerSecond(Port port) {
        double laneGbps =
                switch (port.speed()) {
                    case FDR10 -> 10.3125;
                    case FDR -> 14.0625;
                    case EDR -> 25.78125;
                    default -> port.speed().gbps();
                };
        return bytesPerSecond(port, laneGbps);
    }

    /** What is left of it after the line code, which the exporter rounds for FDR. */
    static long dataBytesPerSecond(Port port) {
        return bytesPerSecond(
                port, port.speed() == LinkSpeed.FDR ? 13.64 : port.speed().dataGbps());
    }

    private static long bytesPerSecond(Port port, double laneGbps) {
        return Math.round(port.width().lanes() * laneGbps * 1e9 / Byte.SIZE);
    }
}
