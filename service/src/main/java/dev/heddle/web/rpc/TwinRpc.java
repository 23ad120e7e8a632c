package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.protobuf.Empty;
import dev.heddle.api.v1.CreateTwinRequest;
import dev.heddle.api.v1.CutLinkRequest;
import dev.heddle.api.v1.DeleteTwinRequest;
import dev.heddle.api.v1.GetTwinRequest;
import dev.heddle.api.v1.ListTwinsRequest;
import dev.heddle.api.v1.ListTwinsResponse;
import dev.heddle.api.v1.RestoreLinkRequest;
import dev.heddle.api.v1.SlowLinkRequest;
import dev.heddle.api.v1.Twin;
import dev.heddle.api.v1.TwinServiceGrpc.TwinServiceImplBase;
import dev.heddle.api.v1.UploadTwinRequest;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyReader;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.whatif.TwinSize;
import dev.heddle.model.topology.Link;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.qos.QosRules;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Locale;
import org.springframework.stereotype.Component;

/** Makes twins, and cuts, slows and mends their cables. */
@Component
final class TwinRpc extends TwinServiceImplBase {
    private final Subnets subnets;
    private final Views views;
    private final Streams streams;
    private final Twins twins;

    TwinRpc(Views views, Streams streams, Twins twins) {
        this.subnets = views.subnets();
        this.views = views;
        this.streams = streams;
        this.twins = twins;
    }

    @Override
    public void createTwin(CreateTwinRequest request, StreamObserver<Twin> caller) {
        Twin asked = request.getTwin();
        String id = request.getTwinId();
        Twins.Order order =
                switch (asked.getSourceCase()) {
                    case GENERATE -> generated(id, asked);
                    case COPY_OF -> copied(id, asked);
                    case SOURCE_NOT_SET ->
                        throw Errors.invalid("twin", "must have generate or copyOf; upload a file with twins:upload");
                };
        create(order, request.getValidateOnly(), caller);
    }

    private Twins.Order generated(String id, Twin asked) {
        FabricSpec spec = Errors.checking("twin.generate", () -> FabricSpec.parse(asked.getGenerate()));
        SweepSettings settings = settings(SweepSettings.DEFAULT, "twin.", asked);
        twins.requireRoom(id, TwinSize.atLeast(spec));
        return new Twins.Order(
                id, asked, Errors.checking("twin.generate", spec::generate), settings, QosRules.NONE, List.of());
    }

    private Twins.Order copied(String id, Twin asked) {
        View source = views.of(ResourceName.matching("twin.copy_of", asked.getCopyOf(), "subnets/*"));
        return new Twins.Order(
                id,
                asked,
                source.rootedTopology(),
                settings(source.subnet().settings().sweeps(), "twin.", asked),
                source.subnet().qosRules().lastRead().rules(),
                source.subnet().jobs().running());
    }

    @Override
    public void uploadTwin(UploadTwinRequest request, StreamObserver<Twin> caller) {
        Twin.Builder asked = Twin.newBuilder().addAllEngines(request.getEnginesList());
        if (request.hasMaxVls()) {
            asked.setMaxVls(request.getMaxVls());
        }
        SweepSettings settings = settings(SweepSettings.DEFAULT, "", asked.build());
        RootedTopology fabric =
                Errors.checking("file", () -> TopologyReader.parse("the upload", Uploads.text(request.getFile())));
        create(
                new Twins.Order(request.getTwinId(), asked.build(), fabric, settings, QosRules.NONE, List.of()),
                request.getValidateOnly(),
                caller);
    }

    private static SweepSettings settings(SweepSettings present, String path, Twin asked) {
        RoutingPolicy policy = Fields.policy(
                present.routing(), path, asked.getEnginesList(), asked.hasMaxVls() ? asked.getMaxVls() : null);
        return present.withRouting(policy);
    }

    private void create(Twins.Order order, boolean validateOnly, StreamObserver<Twin> caller) {
        twins.requireRoom(order.id(), TwinSize.of(order.fabric().topology()));
        if (validateOnly) {
            reply(caller, order.message().build());
            return;
        }
        streams.open(caller, outlet -> {
            TwinCables twin = twins.add(order).cables();
            recordOnFirstSubnet(ChangeOptions.APPLY, "made the twin " + order.id());
            Streams.await(twin.subnet().requestSweep(SweepKind.LIGHT, Caller.name()));
            outlet.send(twin.message());
        });
    }

    @Override
    public void getTwin(GetTwinRequest request, StreamObserver<Twin> caller) {
        reply(caller, twins.cables(request.getName()).message());
    }

    @Override
    public void listTwins(ListTwinsRequest request, StreamObserver<ListTwinsResponse> caller) {
        reply(
                caller,
                Page.of(request, Page.PROCESS + subnets.revision(), twins.all())
                        .into(
                                ListTwinsResponse.newBuilder(),
                                twin -> twin.cables().message())
                        .build());
    }

    @Override
    public void deleteTwin(DeleteTwinRequest request, StreamObserver<Empty> caller) {
        Twins.Entry twin = twins.get(request.getName());
        ChangeOptions options = new ChangeOptions(request.getValidateOnly(), request.getEtag());
        twins.remove(twin, options);
        recordOnFirstSubnet(options, "deleted the twin " + twin.id());
        reply(caller, Empty.getDefaultInstance());
    }

    /** A twin's own events end with it. */
    private void recordOnFirstSubnet(ChangeOptions options, String what) {
        views.of(Subnets.FIRST).ifPresent(view -> Edits.record(view.subnet(), options, what, List.of()));
    }

    @Override
    public void cutLink(CutLinkRequest request, StreamObserver<Twin> caller) {
        ChangeOptions options = new ChangeOptions(request.getValidateOnly(), request.getEtag());
        recable(request.getName(), request.getLink(), TwinCables.Action.CUT, options, caller);
    }

    @Override
    public void restoreLink(RestoreLinkRequest request, StreamObserver<Twin> caller) {
        ChangeOptions options = new ChangeOptions(request.getValidateOnly(), request.getEtag());
        recable(request.getName(), request.getLink(), TwinCables.Action.RESTORED, options, caller);
    }

    @Override
    public void slowLink(SlowLinkRequest request, StreamObserver<Twin> caller) {
        ChangeOptions options = new ChangeOptions(request.getValidateOnly(), request.getEtag());
        recable(request.getName(), request.getLink(), TwinCables.Action.SLOWED, options, caller);
    }

    private void recable(
            String name, String end, TwinCables.Action action, ChangeOptions options, StreamObserver<Twin> caller) {
        TwinCables twin = twins.cables(name);
        Link link = twin.link("link", end);
        streams.open(caller, outlet -> {
            Twin changed = twin.change(link, action, options);
            Edits.record(
                    twin.subnet(),
                    options,
                    action.name().toLowerCase(Locale.ROOT) + " the cable "
                            + twin.subnet().history().names().link(link),
                    List.of(link.a(), link.b()));
            if (!options.validateOnly()) {
                twin.awaitSweep(action);
            }
            outlet.send(changed);
        });
    }
}
