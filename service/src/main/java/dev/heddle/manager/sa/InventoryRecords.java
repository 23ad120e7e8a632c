package dev.heddle.manager.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.sa.LinkRecord;
import dev.heddle.ib.sa.NodeRecord;
import dev.heddle.ib.sa.PortInfoRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.SmInfoRecord;
import dev.heddle.model.fabric.FabricPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The records that describe nodes, ports, cables and managers. */
final class InventoryRecords {
    private static final int MATCH_CAPABILITY_BITS = 1 << 31;
    private static final int MATCH_CAPABILITY_2_BITS = 1 << 30;

    private InventoryRecords() {}

    /**
     * Searches the ports that the requester may see. A LID in the query names a port by any of its LIDs, while the
     * record shows the base LID.
     */
    static <A extends Attribute<A>> Search<A> byPort(
            Query query, Template<A> asked, Field<A> lid, Function<Endpoint, Stream<A>> recordsOf) {
        List<Endpoint> ports = named(query, asked, lid);
        Template<A> rest = asked.without(lid);
        return Search.over(
                asked.values().type(),
                ports,
                port -> query.requester().sees(port)
                        ? recordsOf.apply(port).filter(rest::matches).toList()
                        : List.of());
    }

    /** The port that has the query's LID, or all if it names none. */
    static <A extends Attribute<A>> List<Endpoint> named(Query query, Template<A> asked, Field<A> lid) {
        return asked.has(lid)
                ? Stream.ofNullable(query.endpoints().withLid(asked.get(lid))).toList()
                : query.endpoints().all();
    }

    /** The ports that go by an end port's LID: itself, and on a switch all the others. */
    static Stream<FabricPort> portsBehind(Endpoint endpoint) {
        return endpoint.node().isSwitch() ? endpoint.node().ports().stream() : Stream.of(endpoint.port());
    }

    static Search<NodeRecord> nodes(Query query) {
        Template<NodeRecord> asked = query.template(NodeRecord.TYPE, NodeRecord.COMPONENTS);
        if (asked.has(NodeRecord.PORT_GUID) && !asked.has(NodeRecord.LID)) {
            // Diagnostic tools look names up this way, once for each port of the fabric.
            Endpoint port = query.endpoints().withGuid(asked.values().info().portGuid());
            return Search.of(
                    NodeRecord.TYPE,
                    Stream.ofNullable(port)
                            .filter(query.requester()::sees)
                            .map(InventoryRecords::node)
                            .filter(asked::matches)
                            .toList());
        }
        return byPort(query, asked, NodeRecord.LID, port -> Stream.of(node(port)));
    }

    private static NodeRecord node(Endpoint port) {
        NodeInfo info = port.node()
                .info()
                .edit()
                .set(NodeInfo.PORT_GUID, port.guid().value())
                .set(NodeInfo.LOCAL_PORT_NUM, port.port().number())
                .build();
        return NodeRecord.of(port.lid(), info, NodeDescription.of(port.node().description()));
    }

    /** Keys are hidden before matching, or a query could test a guess. */
    static Search<PortInfoRecord> ports(Query query) {
        Template<PortInfoRecord> asked = query.template(PortInfoRecord.TYPE, PortInfoRecord.COMPONENTS);
        List<Field<PortInfoRecord>> bitwise = new ArrayList<>();
        if ((query.mad().modifier() & MATCH_CAPABILITY_BITS) != 0) {
            bitwise.add(PortInfoRecord.CAPABILITY_MASK);
        }
        if ((query.mad().modifier() & MATCH_CAPABILITY_2_BITS) != 0) {
            bitwise.add(PortInfoRecord.CAPABILITY_MASK_2);
        }
        return byPort(
                query,
                asked.without(bitwise),
                PortInfoRecord.LID,
                endpoint -> portsBehind(endpoint)
                        .filter(port -> asked.allows(PortInfoRecord.PORT, port.number()))
                        .map(port -> PortInfoRecord.of(
                                endpoint.lid(),
                                port.number(),
                                showsKey(query, port.info())
                                        ? port.info()
                                        : port.info().with(PortInfo.M_KEY, 0)))
                        .filter(found ->
                                bitwise.stream().allMatch(field -> (asked.getOr(field, 0) & ~found.get(field)) == 0)));
    }

    /** A key that its port hides is not given for the SA key that everyone knows. */
    private static boolean showsKey(Query query, PortInfo info) {
        return query.trusted()
                && !(info.isSet(PortInfo.M_KEY_PROTECT_BITS) && query.mad().get(Sa.SM_KEY) == SaKey.DEFAULT.value());
    }

    static Search<LinkRecord> links(Query query) {
        Template<LinkRecord> asked = query.template(LinkRecord.TYPE, LinkRecord.COMPONENTS);
        Endpoint wantedEnd =
                asked.has(LinkRecord.TO_LID) ? query.endpoints().withLid(asked.get(LinkRecord.TO_LID)) : null;
        Template<LinkRecord> byBaseLid = wantedEnd == null
                ? asked
                : new Template<>(
                        asked.values().with(LinkRecord.TO_LID, wantedEnd.lid().value()),
                        asked.mask(),
                        asked.components());
        return byPort(
                query,
                byBaseLid,
                LinkRecord.FROM_LID,
                from -> portsBehind(from).flatMap(port -> link(query, from, port).stream()));
    }

    private static Optional<LinkRecord> link(Query query, Endpoint from, FabricPort port) {
        return Optional.ofNullable(port.peer())
                .flatMap(peer -> query.snapshot()
                        .fabric()
                        .port(peer)
                        .map(far -> query.endpoints().withGuid(far.guid()))
                        .filter(query.requester()::sees)
                        .map(to -> LinkRecord.of(from.lid(), port.number(), to.lid(), peer.number())));
    }

    static Search<SmInfoRecord> managers(Query query, List<SmInfo> managers) {
        return byPort(
                query,
                query.template(SmInfoRecord.TYPE, SmInfoRecord.COMPONENTS),
                SmInfoRecord.LID,
                port -> managers.stream()
                        .filter(manager -> manager.guid().equals(port.guid()))
                        .map(manager -> SmInfoRecord.of(
                                port.lid(), query.trusted() ? manager : manager.with(SmInfo.SM_KEY, 0))));
    }
}
