package dev.heddle.stress;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.ListLftEntriesRequest;
import dev.heddle.api.v1.ListLftEntriesResponse;
import dev.heddle.api.v1.ListLinksResponse;
import dev.heddle.api.v1.Path;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.RoutingServiceGrpc;
import dev.heddle.api.v1.SubnetServiceGrpc;
import dev.heddle.api.v1.TableServiceGrpc;
import dev.heddle.api.v1.TracePathRequest;
import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Rest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Reads that must all succeed, and whose answers must each come from a single snapshot. */
final class Readers {
    private static final int STALE_PAGE_TOKEN = 409;
    private static final List<String> BELOW_SUBNET = List.of(
            "/routing",
            "/nodes",
            "/ports",
            "/sweeps?pageSize=50",
            "/events?pageSize=50",
            "/missing",
            "/linkRecords",
            ":diagnose",
            "/jobs",
            "/partitions",
            "/multicastGroups",
            "/multicastGroups/ff12:401b:ffff::ffff:ffff/tree",
            "/linkTraffic",
            "/unhealthyLinks",
            "/exports/lfts",
            "/exports/ibnetdiscover",
            "/switches/SWITCH/hops",
            "/switches/SWITCH/mft");
    private static final List<String> OTHERS = Stream.concat(
                    BELOW_SUBNET.stream().map(path -> Stage.PATH + path),
                    Stream.of("/actuator/prometheus", "/metrics/ports"))
            .toList();

    private final Stage stage;
    private final SnapshotChain chain;
    private final List<Guid> switches;

    Readers(Stage stage) {
        this.stage = stage;
        chain = new SnapshotChain(stage.subnet);
        switches =
                stage.simulator.topology().switches().stream().map(Node::guid).toList();
    }

    void tableOverRest(Random random) {
        Guid sw = Stage.any(switches, random);
        chain.checkAnswer(
                () -> parse(
                                stage.rest.get(Stage.PATH + "/switches/" + sw + "/lft"),
                                ListLftEntriesResponse.newBuilder())
                        .build(),
                (table, snapshot) -> isTable(table, sw, snapshot));
    }

    void tableOverGrpc(Random random) {
        Guid sw = Stage.any(switches, random);
        ListLftEntriesRequest request = ListLftEntriesRequest.newBuilder()
                .setParent(Stage.NAME + "/switches/" + sw)
                .build();
        chain.checkAnswer(
                () -> TableServiceGrpc.newBlockingStub(stage.channel).listLftEntries(request),
                (table, snapshot) -> isTable(table, sw, snapshot));
    }

    private static boolean isTable(ListLftEntriesResponse table, Guid sw, Snapshot snapshot) {
        return table.getEntriesCount() > 0
                && table.getEntriesCount() == table.getTotalSize()
                && table.getEntriesList().stream()
                        .allMatch(entry -> entry.getPort() == route(snapshot, sw, entry.getLid()));
    }

    private static int route(Snapshot snapshot, Guid sw, int lid) {
        return snapshot.fabric().lft(sw).port(lid);
    }

    void pathAndCounts(Random random) {
        TracePathRequest trace = TracePathRequest.newBuilder()
                .setParent(Stage.NAME)
                .setFrom(Stage.any(stage.steadyHosts, random).guid().toString())
                .setTo(Stage.any(stage.steadyHosts, random).guid().toString())
                .build();
        chain.checkAnswer(
                () -> RoutingServiceGrpc.newBlockingStub(stage.channel).tracePath(trace), Readers::isPath);
        GetSubnetRequest get = GetSubnetRequest.newBuilder().setName(Stage.NAME).build();
        chain.checkAnswer(
                () -> SubnetServiceGrpc.newBlockingStub(stage.channel).getSubnet(get),
                (subnet, snapshot) -> subnet.getRevision() == snapshot.revision()
                        && subnet.getCounts().getLinks()
                                == snapshot.topology().links().size());
    }

    /** Every hop is a cable, and after the first it is the one that its switch's table names. */
    private static boolean isPath(Path path, Snapshot snapshot) {
        int lid = path.getDestination().getLid();
        return path.getHopsList().stream()
                        .allMatch(hop ->
                                id(hop.getTo()).equals(snapshot.topology().peerOf(id(hop.getFrom()))))
                && path.getHopsList().stream()
                        .skip(1)
                        .map(hop -> id(hop.getFrom()))
                        .allMatch(out -> out.number() == route(snapshot, out.node(), lid));
    }

    /** All pages together are of one snapshot, unless the reader is told to start again. */
    void linksInPages() {
        chain.checkAnswer(
                this::allLinks,
                (links, snapshot) -> links.isEmpty()
                        || (links.get().size() == snapshot.topology().links().size()
                                && Set.copyOf(links.get())
                                        .equals(Set.copyOf(snapshot.topology().links()))));
    }

    private Optional<List<Link>> allLinks() {
        List<Link> links = new ArrayList<>();
        String token = "";
        do {
            Rest.Answer answer = stage.rest.get(Stage.PATH + "/links?pageSize=150&pageToken=" + token);
            if (answer.status() == STALE_PAGE_TOKEN && !token.isEmpty()) {
                return Optional.empty();
            }
            ListLinksResponse page =
                    parse(answer, ListLinksResponse.newBuilder()).build();
            page.getLinksList().forEach(link -> links.add(new Link(id(link.getA()), id(link.getB()))));
            token = page.getNextPageToken();
        } while (!token.isEmpty());
        return Optional.of(links);
    }

    void anythingElse(Random random) {
        stage.rest
                .get(Stage.any(OTHERS, random)
                        .replace("SWITCH", Stage.any(switches, random).toString()))
                .text();
    }

    private static PortId id(PortRef port) {
        return new PortId(Guid.parse(port.getNodeGuid()), port.getPort());
    }

    private static <B extends Message.Builder> B parse(Rest.Answer answer, B message) {
        try {
            JsonFormat.parser().merge(answer.text(), message);
            return message;
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(answer.body(), e);
        }
    }
}
