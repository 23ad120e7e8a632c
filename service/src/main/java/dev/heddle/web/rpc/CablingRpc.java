package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.protobuf.Empty;
import dev.heddle.api.v1.CablingFault;
import dev.heddle.api.v1.CablingServiceGrpc.CablingServiceImplBase;
import dev.heddle.api.v1.DeleteExpectedTopologyRequest;
import dev.heddle.api.v1.ExpectedTopology;
import dev.heddle.api.v1.GetExpectedTopologyRequest;
import dev.heddle.api.v1.ListCablingFaultsRequest;
import dev.heddle.api.v1.ListCablingFaultsResponse;
import dev.heddle.api.v1.SaveExpectedTopologyRequest;
import dev.heddle.api.v1.UploadExpectedTopologyRequest;
import dev.heddle.format.TopologyWriter;
import dev.heddle.ib.NodeType;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.cabling.Cable;
import dev.heddle.policy.cabling.CablingCheck;
import dev.heddle.policy.cabling.CablingPlan.Expected;
import io.grpc.stub.StreamObserver;
import org.springframework.stereotype.Component;

/** The expected topology, and how the fabric differs from it. */
@Component
final class CablingRpc extends CablingServiceImplBase {
    private final Views views;

    CablingRpc(Views views) {
        this.views = views;
    }

    @Override
    public void getExpectedTopology(GetExpectedTopologyRequest request, StreamObserver<ExpectedTopology> caller) {
        View view = view(request.getName());
        reply(caller, message(view, Errors.checking("name", view.subnet().cabling()::expected)));
    }

    @Override
    public void uploadExpectedTopology(UploadExpectedTopologyRequest request, StreamObserver<ExpectedTopology> caller) {
        View view = view(request.getName());
        ChangeOptions options = begin(view, request.getValidateOnly(), request.getEtag());
        reply(caller, replace(view, Uploads.text(request.getFile()), options));
    }

    @Override
    public void saveExpectedTopology(SaveExpectedTopologyRequest request, StreamObserver<ExpectedTopology> caller) {
        View view = view(request.getName());
        ChangeOptions options = begin(view, request.getValidateOnly(), request.getEtag());
        String text = TopologyWriter.text(view.rootedTopology());
        reply(caller, replace(view, text, options));
    }

    @Override
    public void deleteExpectedTopology(DeleteExpectedTopologyRequest request, StreamObserver<Empty> caller) {
        View view = view(request.getName());
        ChangeOptions options = begin(view, request.getValidateOnly(), request.getEtag());
        Errors.checking("name", () -> view.subnet().cabling().delete(options));
        reply(caller, Empty.getDefaultInstance());
    }

    @Override
    public void listCablingFaults(ListCablingFaultsRequest request, StreamObserver<ListCablingFaultsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Expected expected = view.subnet().cabling().expected();
        view.requireDiscovered();
        Refs planned = new Refs(expected.topology(), LidMap.EMPTY);
        var faults = CablingCheck.compare(expected.topology(), view.topology()).stream()
                .filter(fault -> Enums.admits(request.getKind(), fault.kind()))
                .toList();
        reply(
                caller,
                Page.ofContent(request, faults, fault -> message(fault, planned, view.refs()))
                        .into(ListCablingFaultsResponse.newBuilder(), fault -> message(fault, planned, view.refs()))
                        .build());
    }

    private View view(String name) {
        return views.of(ResourceName.matching("name", name, "subnets/*/expectedTopology"));
    }

    /** An observer is never master, and checking cables is one of the things that it is for. */
    private static ChangeOptions begin(View view, boolean validateOnly, String etag) {
        return view.subnet().settings().observe()
                ? Edits.options(view.subnet(), validateOnly, etag)
                : Edits.begin(view.subnet(), validateOnly, etag);
    }

    private static ExpectedTopology replace(View view, String text, ChangeOptions options) {
        Expected expected =
                Errors.checking("file", () -> view.subnet().cabling().replace(text, options));
        return message(view, expected);
    }

    private static ExpectedTopology message(View view, Expected expected) {
        Topology topology = expected.topology();
        return ExpectedTopology.newBuilder()
                .setName(view.name() + "/expectedTopology")
                .setSwitchCount(topology.count(NodeType.SWITCH))
                .setAdapterCount(topology.count(NodeType.ADAPTER))
                .setRouterCount(topology.count(NodeType.ROUTER))
                .setLinkCount(topology.links().size())
                .setEtag(expected.etag())
                .build();
    }

    private static CablingFault message(dev.heddle.policy.cabling.CablingFault fault, Refs planned, Refs present) {
        CablingFault.Builder message = CablingFault.newBuilder()
                .setKind(Enums.like(fault.kind(), CablingFault.Kind.class))
                .setDetail(fault.message());
        if (fault.expected() != null) {
            message.setExpected(message(fault.expected(), planned));
        }
        if (fault.actual() != null) {
            message.setActual(message(fault.actual(), present));
        }
        return message.build();
    }

    private static CablingFault.Cable message(Cable cable, Refs refs) {
        return CablingFault.Cable.newBuilder()
                .setA(refs.port(cable.a().port()))
                .setB(refs.port(cable.b().port()))
                .setRateGbps(cable.rate().gbps())
                .build();
    }
}
