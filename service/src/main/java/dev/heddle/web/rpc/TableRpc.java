package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.primitives.Ints;
import com.google.protobuf.Message;
import dev.heddle.api.v1.LftEntry;
import dev.heddle.api.v1.ListHopEntriesRequest;
import dev.heddle.api.v1.ListHopEntriesResponse;
import dev.heddle.api.v1.ListLftEntriesRequest;
import dev.heddle.api.v1.ListLftEntriesResponse;
import dev.heddle.api.v1.ListMftEntriesRequest;
import dev.heddle.api.v1.ListMftEntriesResponse;
import dev.heddle.api.v1.MftEntry;
import dev.heddle.api.v1.TableServiceGrpc.TableServiceImplBase;
import dev.heddle.ib.Lid;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import io.grpc.stub.StreamObserver;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** The forwarding and hop tables of one switch. */
@Component
final class TableRpc extends TableServiceImplBase {
    private final Views views;

    TableRpc(Views views) {
        this.views = views;
    }

    @Override
    public void listLftEntries(ListLftEntriesRequest request, StreamObserver<ListLftEntriesResponse> caller) {
        ResourceName parent = ResourceName.of("parent", request.getParent(), "switches");
        View view = views.of(parent);
        FabricNode sw = view.aSwitch(parent);
        Lft lft = new Lft(sw.asSwitch().lft(), view.intendedLft(sw), view);
        if (request.hasPort()) {
            Errors.inRange("port", request.getPort(), 0, UnicastTables.NO_ROUTE);
        }
        int[] lids = (request.getDestination().isEmpty() ? lft.lids() : lidsOf(view, request.getDestination()))
                .filter(lid -> lft.acknowledged().port(lid) != UnicastTables.NO_ROUTE || lft.differs(lid))
                .filter(lid -> !request.hasPort() || lft.acknowledged().port(lid) == request.getPort())
                .filter(lid -> !request.getDifferingOnly() || lft.differs(lid))
                .toArray();
        reply(
                caller,
                tablePage(request, view, Ints.asList(lids), () -> Fingerprints.of(Ints.asList(lids), lft::fingerprint))
                        .into(ListLftEntriesResponse.newBuilder(), lft::entry)
                        .setDifferingCount((int) lft.lids().filter(lft::differs).count())
                        .setCertain(sw.asSwitch().certain())
                        .build());
    }

    @Override
    public void listHopEntries(ListHopEntriesRequest request, StreamObserver<ListHopEntriesResponse> caller) {
        ResourceName parent = ResourceName.of("parent", request.getParent(), "switches");
        View view = views.of(parent);
        Node sw = view.topology().node(view.aSwitch(parent).guid()).orElseThrow();
        HopMessages hops = new HopMessages(view, sw);
        String only = request.getDestination();
        List<EndPort> destinations = only.isEmpty() ? view.endPortsByLid() : destinations(view, only);
        LongSupplier fingerprint = only.isEmpty()
                ? hops::fingerprintOfAll
                : () -> Fingerprints.of(
                        destinations,
                        port -> hops.fingerprint(port, view.names().lidOf(port, only)));
        reply(
                caller,
                tablePage(request, view, destinations, fingerprint)
                        .into(
                                ListHopEntriesResponse.newBuilder(),
                                port -> hops.entry(port, view.names().lidOf(port, only)))
                        .build());
    }

    @Override
    public void listMftEntries(ListMftEntriesRequest request, StreamObserver<ListMftEntriesResponse> caller) {
        ResourceName parent = ResourceName.of("parent", request.getParent(), "switches");
        View view = views.of(parent);
        FabricNode sw = view.aSwitch(parent);
        MulticastTable acknowledged = sw.asSwitch().mft();
        MulticastTable intended = view.intendedMft(sw);
        List<Lid> mlids = Stream.of(acknowledged, intended)
                .flatMap(table -> table.entries().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        Function<Lid, MftEntry> entry = mlid -> MftEntry.newBuilder()
                .setMlid(mlid.toString())
                .addAllPorts(acknowledged.ports(mlid).stream().boxed().toList())
                .addAllIntendedPorts(intended.ports(mlid).stream().boxed().toList())
                .build();
        reply(
                caller,
                Page.ofContent(request, mlids, entry)
                        .into(ListMftEntriesResponse.newBuilder(), entry)
                        .build());
    }

    /** Every switch's tables name the same destinations, so those are fingerprinted once for all. */
    private static <T> Page<T> tablePage(Message request, View view, List<T> entries, LongSupplier fingerprint) {
        return Page.ofView(
                request,
                view,
                () -> Fingerprints.combine(view.destinationsRevision(), fingerprint.getAsLong()),
                entries);
    }

    private static List<EndPort> destinations(View view, String list) {
        return view.names().endPorts("destination", list).stream()
                .sorted(Comparator.comparing(port -> view.lids().lidOf(port.guid())))
                .toList();
    }

    private static IntStream lidsOf(View view, String list) {
        return destinations(view, list).stream().flatMapToInt(port -> {
            LidRange range = view.lids().ranges().get(port.guid());
            return range == null
                    ? IntStream.empty()
                    : IntStream.range(range.base().value(), range.end());
        });
    }

    private record Lft(LinearTable acknowledged, LinearTable intended, View view) {
        IntStream lids() {
            return IntStream.rangeClosed(
                    1, Math.max(acknowledged.top().value(), intended.top().value()));
        }

        boolean differs(int lid) {
            return acknowledged.port(lid) != intended.port(lid);
        }

        long fingerprint(int lid) {
            return (long) lid << 16 | acknowledged.port(lid) << 8 | intended.port(lid);
        }

        LftEntry entry(int lid) {
            LftEntry.Builder entry = LftEntry.newBuilder().setLid(lid).setPort(acknowledged.port(lid));
            if (differs(lid)) {
                entry.setIntendedPort(intended.port(lid));
            }
            view.names()
                    .owner(new Lid(lid))
                    .ifPresent(port -> entry.setDestination(view.refs().port(port.id())));
            return entry.build();
        }
    }
}
