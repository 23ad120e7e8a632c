package dev.heddle.store;

import com.google.common.base.Splitter;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.ErrorCounts;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.history.LinkMode;
import dev.heddle.manager.history.SeenNode;
import dev.heddle.model.topology.Hardware;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchTraits;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The nodes that have been seen, and the records of links, as rows. */
final class FabricColumns {
    private static final String NONE = "-";
    private static final String COUNTED = "counted";

    /** The stored shape of a link's record, which stays as it is when the types in memory change. */
    record LinkContent(String rate, String best, int downs, List<EpisodeEntry> episodes, CountsEntry counts) {}

    record CountsEntry(boolean known, Map<PortCounter, Long> a, Map<PortCounter, Long> b) {}

    record EpisodeEntry(
            String kind,
            long startMillis,
            long lastMillis,
            boolean over,
            double amount,
            String detail,
            List<String> jobs) {}

    private FabricColumns() {}

    static List<Object> key(String subnet, Link link) {
        return List.of(
                subnet,
                link.a().node().value(),
                link.a().number(),
                link.b().node().value(),
                link.b().number());
    }

    static List<Object> of(String subnet, LinkHistory record) {
        List<EpisodeEntry> episodes = record.episodes().stream()
                .map(episode -> new EpisodeEntry(
                        episode.kind().name(),
                        episode.start().toEpochMilli(),
                        episode.last().toEpochMilli(),
                        episode.over(),
                        episode.amount(),
                        episode.detail(),
                        episode.jobs()))
                .toList();
        ErrorCounts counts = record.counts();
        List<Object> columns = new ArrayList<>(key(subnet, record.link()));
        columns.add(StoredJson.MAPPER.writeValueAsString(new LinkContent(
                text(record.rate()),
                text(record.best()),
                record.downs(),
                episodes,
                new CountsEntry(counts.known(), counts.a(), counts.b()))));
        return columns;
    }

    static LinkHistory link(ResultSet row) throws SQLException {
        LinkContent content = StoredJson.MAPPER.readValue(row.getString("content"), LinkContent.class);
        return new LinkHistory(
                new Link(
                        new PortId(new Guid(row.getLong("a_guid")), row.getInt("a_port")),
                        new PortId(new Guid(row.getLong("b_guid")), row.getInt("b_port"))),
                content.rate().equals(NONE) ? null : mode(content.rate()),
                content.best().equals(NONE) ? null : mode(content.best()),
                content.downs(),
                content.episodes().stream()
                        .map(entry -> new Episode(
                                Episode.Kind.valueOf(entry.kind()),
                                Instant.ofEpochMilli(entry.startMillis()),
                                Instant.ofEpochMilli(entry.lastMillis()),
                                entry.over(),
                                entry.amount(),
                                entry.detail(),
                                entry.jobs()))
                        .toList(),
                new ErrorCounts(
                        content.counts().known(),
                        content.counts().a(),
                        content.counts().b()));
    }

    /** The description is JSON, since PostgreSQL stores no NUL in a text. */
    @SuppressWarnings("NullAway") // JDBC binds null as SQL's NULL.
    static List<Object> of(String subnet, SeenNode seen) {
        Node node = seen.node();
        return Arrays.asList(
                subnet,
                node.guid().value(),
                seen.missingSince() == null ? null : seen.missingSince().toEpochMilli(),
                node.type().name(),
                node.portCount(),
                StoredJson.MAPPER.writeValueAsString(node.description()),
                node.ports().stream()
                        .map(port -> line(port) + (seen.countedPorts().contains(port.number()) ? " " + COUNTED : ""))
                        .collect(Collectors.joining("\n")));
    }

    static SeenNode node(ResultSet row) throws SQLException {
        NodeType type = NodeType.valueOf(row.getString("type"));
        List<String> lines = row.getString("ports").lines().toList();
        List<Port> ports = lines.stream().map(FabricColumns::port).toList();
        Set<Integer> counted = lines.stream()
                .filter(line -> line.endsWith(COUNTED))
                .map(line -> port(line).number())
                .collect(Collectors.toUnmodifiableSet());
        long millis = row.getLong("missing_millis");
        Instant missingSince = row.wasNull() ? null : Instant.ofEpochMilli(millis);
        return new SeenNode(
                new Node(
                        new Guid(row.getLong("guid")),
                        type,
                        StoredJson.MAPPER.readValue(row.getString("description"), String.class),
                        Hardware.UNKNOWN,
                        row.getInt("port_count"),
                        ports,
                        type == NodeType.SWITCH ? SwitchTraits.typical(false) : null),
                missingSince,
                counted);
    }

    private static String line(Port port) {
        return port.number() + " " + port.guid() + " " + text(new LinkMode(port.width(), port.speed())) + " "
                + (port.peer() == null ? NONE : EventColumns.text(port.peer()));
    }

    private static Port port(String line) {
        List<String> words = Splitter.on(' ').splitToList(line);
        LinkMode mode = mode(words.get(2));
        return new Port(
                Integer.parseInt(words.get(0)),
                Guid.parse(words.get(1)),
                Lid.UNASSIGNED,
                0,
                Mtu.BYTES_256,
                1,
                mode.width(),
                mode.speed(),
                words.get(3).equals(NONE) ? null : EventColumns.port(words.get(3)));
    }

    private static String text(@Nullable LinkMode mode) {
        return mode == null ? NONE : mode.width().name() + "/" + mode.speed().name();
    }

    private static LinkMode mode(String text) {
        int slash = text.indexOf('/');
        return new LinkMode(LinkWidth.valueOf(text.substring(0, slash)), LinkSpeed.valueOf(text.substring(slash + 1)));
    }
}
