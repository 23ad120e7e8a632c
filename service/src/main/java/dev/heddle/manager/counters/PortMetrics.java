package dev.heddle.manager.counters;

import dev.heddle.ib.Guid;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

/** Streams the last poll of some subnets for Prometheus. It sends no MAD. */
public final class PortMetrics {
    public static final String CONTENT_TYPE = "text/plain;version=0.0.4;charset=utf-8";

    /**
     * One subnet's part of a scrape.
     *
     * @param silenced the ends of the links that are drained or acknowledged
     */
    public record Source(String subnet, Topology topology, Readings readings, List<PortLabel> silenced) {}

    /** A port as series name it: by its port GUID and its number. */
    public record PortLabel(Guid guid, int number) {}

    private record Row(Source source, Node node, Port port, byte[] labels) {}

    /** One counter of every row. */
    private record Column(long[] totals, BitSet known) {}

    private final List<Source> sources;
    private final TextExposition text;

    private PortMetrics(List<Source> sources, OutputStream out) {
        this.sources = sources;
        this.text = new TextExposition(out);
    }

    public static void write(List<Source> sources, OutputStream out) throws IOException {
        PortMetrics metrics = new PortMetrics(sources, out);
        metrics.writeDevices(true);
        metrics.writeDevices(false);
        metrics.writeFailures("timeouts", "did not answer their last poll", Readings.Failures::timeouts);
        metrics.writeFailures("errors", "refused a part of their last poll", Readings.Failures::errors);
        metrics.writeSilenced();
        metrics.text.flush();
    }

    private void writeDevices(boolean switches) throws IOException {
        String prefix = "infiniband_" + kind(switches);
        List<Row> rows = rows(switches);
        List<Column> columns = columns(rows);
        byte[][] labels = rows.stream().map(Row::labels).toArray(byte[][]::new);
        for (PortCounter counter : PortCounter.ALL) {
            String name = ExporterNames.of(counter);
            text.family(prefix + "_port_" + name + "_total", "counter", "The port's " + name.replace('_', ' ') + ".");
            write(columns.get(counter.index()), labels);
        }
        String link = switches ? prefix + "_port" : prefix;
        writeRates(link + "_rate", "The link's data rate.", rows, ExporterNames::dataBytesPerSecond);
        writeRates(link + "_raw_rate", "The link's signalling rate.", rows, ExporterNames::rawBytesPerSecond);
        text.family(prefix + "_uplink_info", "gauge", "What is at the other end of the port's link.");
        for (Row row : rows) {
            text.sample(uplinkLabels(row), 1);
        }
        text.family(prefix + "_info", "gauge", "The device's name and LID.");
        for (Source source : sources) {
            for (EndPort end : source.topology.endPorts()) {
                if (end.node().isSwitch() == switches) {
                    text.sample(infoLabels(source, end), 1);
                }
            }
        }
    }

    private void write(Column column, byte[][] labels) throws IOException {
        for (int row = column.known.nextSetBit(0); row >= 0; row = column.known.nextSetBit(row + 1)) {
            text.sample(labels[row], column.totals[row]);
        }
    }

    private void writeRates(String name, String help, List<Row> rows, ToLongFunction<Port> rate) throws IOException {
        text.family(name + "_bytes_per_second", "gauge", help);
        for (Row row : rows) {
            byte[] labels = row.node.isSwitch()
                    ? row.labels
                    : TextExposition.labels("guid", row.port.guid(), "subnet", row.source.subnet);
            text.sample(labels, rate.applyAsLong(row.port));
        }
    }

    private void writeFailures(String name, String what, ToIntFunction<Readings.Failures> count) throws IOException {
        text.family("infiniband_exporter_collect_" + name, "gauge", "The devices that " + what + ".");
        for (Source source : sources) {
            for (boolean switches : new boolean[] {true, false}) {
                text.sample(
                        TextExposition.labels("collector", kind(switches), "subnet", source.subnet),
                        count.applyAsInt(source.readings.failures(switches)));
            }
        }
    }

    private void writeSilenced() throws IOException {
        text.family("heddle_port_silenced", "gauge", "1 for a port whose link is drained or acknowledged.");
        for (Source source : sources) {
            for (PortLabel port : source.silenced) {
                text.sample(
                        TextExposition.labels("guid", port.guid(), "port", port.number(), "subnet", source.subnet), 1);
            }
        }
    }

    private List<Row> rows(boolean switches) {
        List<Row> rows = new ArrayList<>();
        for (Source source : sources) {
            for (Node node : source.topology.nodes()) {
                for (Port port : node.isSwitch() == switches ? node.ports() : List.<Port>of()) {
                    if (port.peer() != null) {
                        rows.add(row(source, node, port));
                    }
                }
            }
        }
        return rows;
    }

    private static Row row(Source source, Node node, Port port) {
        return new Row(
                source,
                node,
                port,
                TextExposition.labels("guid", port.guid(), "port", port.number(), "subnet", source.subnet));
    }

    /** The page goes counter by counter. Readings lie all over the heap, so each is visited once, not once a counter. */
    private static List<Column> columns(List<Row> rows) {
        List<Column> columns = PortCounter.ALL.stream()
                .map(counter -> new Column(new long[rows.size()], new BitSet(rows.size())))
                .toList();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            Optional<Reading> reading = row.source.readings.of(new PortId(row.node.guid(), row.port.number()));
            if (reading.isPresent() && !reading.get().isOutdated()) {
                enter(reading.get(), i, columns);
            }
        }
        return columns;
    }

    private static void enter(Reading reading, int row, List<Column> columns) {
        for (PortCounter counter : PortCounter.ALL) {
            if (reading.offers(counter) && !reading.isStuck(counter)) {
                Column column = columns.get(counter.index());
                column.totals[row] = reading.total(counter);
                column.known.set(row);
            }
        }
    }

    private static byte[] infoLabels(Source source, EndPort end) {
        Node node = end.node();
        return TextExposition.labels(
                "guid",
                end.guid(),
                "lid",
                end.port().lid(),
                "subnet",
                source.subnet,
                kind(node.isSwitch()),
                node.description());
    }

    private static byte[] uplinkLabels(Row row) {
        PortId peer = Objects.requireNonNull(row.port.peer());
        Node far = row.source.topology.node(peer.node()).orElseThrow();
        Port addressed = far.port(far.isSwitch() ? 0 : peer.number()).orElseThrow();
        return TextExposition.labels(
                "guid",
                row.port.guid(),
                "port",
                row.port.number(),
                "subnet",
                row.source.subnet,
                kind(row.node.isSwitch()),
                row.node.description(),
                "uplink",
                far.description(),
                "uplink_guid",
                addressed.guid(),
                "uplink_lid",
                addressed.lid(),
                "uplink_port",
                peer.number(),
                "uplink_type",
                ExporterNames.typeOf(far));
    }

    private static String kind(boolean isSwitch) {
        return isSwitch ? "switch" : "hca";
    }
}
