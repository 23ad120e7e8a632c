package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.common.util.concurrent.Striped;
import com.google.protobuf.Empty;
import dev.heddle.analysis.Isolation;
import dev.heddle.api.v1.CreateDrainRequest;
import dev.heddle.api.v1.DeleteDrainRequest;
import dev.heddle.api.v1.DisablePortRequest;
import dev.heddle.api.v1.EnablePortRequest;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.GetDrainRequest;
import dev.heddle.api.v1.ListDrainsRequest;
import dev.heddle.api.v1.ListDrainsResponse;
import dev.heddle.api.v1.MaintenanceServiceGrpc.MaintenanceServiceImplBase;
import dev.heddle.api.v1.PortChange;
import dev.heddle.api.v1.ResetPortRequest;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.PortCommand;
import dev.heddle.manager.sweep.schedule.PortCommand.Action;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.drain.Drains;
import dev.heddle.policy.drain.PortGuard;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import org.springframework.stereotype.Component;

/** Drains, and orders to ports. A change is made only once its call has a place to wait for the sweep. */
@Component
final class MaintenanceRpc extends MaintenanceServiceImplBase {
    /** So many locks that two subnets hardly ever share one. */
    private static final int LOCKS = 1024;

    private final Views views;
    private final Streams streams;
    private final Striped<Lock> turns = Striped.lazyWeakLock(LOCKS);

    MaintenanceRpc(Views views, Streams streams) {
        this.views = views;
        this.streams = streams;
    }

    @Override
    public void createDrain(CreateDrainRequest request, StreamObserver<dev.heddle.api.v1.Drain> caller) {
        ResourceName parent = ResourceName.parent(request.getParent());
        View view = views.of(parent);
        Subnet subnet = view.subnet();
        ChangeOptions options = Edits.begin(subnet, request.getValidateOnly(), "");
        Drain drain = new DrainMessages(view).read(request.getDrain());
        streams.open(caller, outlet -> {
            Drains.Effect effect = Errors.checking(
                    drain.isSwitch() ? "drain.switch" : "drain.link",
                    () -> subnet.drains().add(drain, view.topology(), view.localPort(), options));
            apply(subnet, options);
            outlet.send(new DrainMessages(views.of(parent))
                    .message(effect.drain(), effect.avoidedLinks())
                    .setCutOff(view.refs().cutOff(effect.cutOff()))
                    .build());
        });
    }

    @Override
    public void getDrain(GetDrainRequest request, StreamObserver<dev.heddle.api.v1.Drain> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "drains");
        View view = views.of(name);
        DrainMessages messages = new DrainMessages(view);
        Set<Link> avoided = view.subnet().drains().avoidedLinks(view.topology());
        reply(caller, messages.message(messages.find(name), avoided).build());
    }

    @Override
    public void listDrains(ListDrainsRequest request, StreamObserver<ListDrainsResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        List<Drain> all = view.subnet().drains().known();
        Set<Link> avoided = view.subnet().drains().avoidedLinks(view.topology());
        reply(
                caller,
                Page.of(request, all.hashCode(), all)
                        .into(
                                ListDrainsResponse.newBuilder(),
                                drain -> new DrainMessages(view)
                                        .message(drain, avoided)
                                        .build())
                        .build());
    }

    @Override
    public void deleteDrain(DeleteDrainRequest request, StreamObserver<Empty> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "drains");
        View view = views.of(name);
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        PortId place = new DrainMessages(view).find(name).place();
        streams.open(caller, outlet -> {
            Errors.checking("name", () -> view.subnet().drains().remove(place, view.topology(), options));
            apply(view.subnet(), options);
            outlet.send(Empty.getDefaultInstance());
        });
    }

    private static void apply(Subnet subnet, ChangeOptions options) throws InterruptedException, ExecutionException {
        if (!options.validateOnly()) {
            Streams.await(subnet.requestSweep(SweepKind.UPDATE, Caller.name()));
        }
    }

    @Override
    public void disablePort(DisablePortRequest request, StreamObserver<PortChange> caller) {
        order(request.getName(), Action.DISABLE, request.getValidateOnly(), caller);
    }

    @Override
    public void enablePort(EnablePortRequest request, StreamObserver<PortChange> caller) {
        order(request.getName(), Action.ENABLE, request.getValidateOnly(), caller);
    }

    @Override
    public void resetPort(ResetPortRequest request, StreamObserver<PortChange> caller) {
        order(request.getName(), Action.RESET, request.getValidateOnly(), caller);
    }

    private void order(String text, Action action, boolean validateOnly, StreamObserver<PortChange> caller) {
        ResourceName name = ResourceName.of("name", text, "ports");
        View named = views.of(name);
        ChangeOptions options = Edits.begin(named.subnet(), validateOnly, "");
        PortId port = Errors.checking(
                "name", () -> PortGuard.switchPort(named.names().portById("name", name.id()), named.topology()));
        streams.open(caller, outlet -> {
            // Two orders that are each harmless may together cut off the manager, so each sees the effect of the last.
            Lock turn = turns.get(named.subnet().name());
            turn.lockInterruptibly();
            PortChange change;
            try {
                change = carryOut(new PortCommand(port, action), options, views.of(name));
            } finally {
                turn.unlock();
            }
            outlet.send(change);
        });
    }

    private static PortChange carryOut(PortCommand command, ChangeOptions options, View view)
            throws InterruptedException, ExecutionException {
        PortId port = command.port();
        PortChange.Builder change = PortChange.newBuilder().setPort(view.refs().port(port));
        if (command.action() != Action.ENABLE) {
            Isolation lost =
                    Errors.checking("name", () -> PortGuard.checkDown(port, view.topology(), view.localPort()));
            change.setCutOff(view.refs().cutOff(lost));
        }
        if (options.validateOnly()) {
            return change.build();
        }
        Sweep sweep = view.subnet().command(command, Caller.name());
        String verb = command.action().name().toLowerCase(Locale.ROOT);
        Edits.record(
                view.subnet(),
                options,
                "gave the order to " + verb + " port "
                        + view.subnet().history().names().port(port),
                List.of(port));
        SweepReport report = Streams.await(sweep);
        for (Problem problem : report.problems()) {
            if (problem.kind() == Problem.Kind.REQUEST_FAILED && problem.port().equals(port)) {
                throw Errors.of(ErrorReason.DEVICE_FAILED, problem.toString());
            }
        }
        return change.setSweep(view.name() + "/sweeps/" + report.id()).build();
    }
}
