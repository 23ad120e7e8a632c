package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.api.HttpBody;
import dev.heddle.api.v1.DownloadKeyFileRequest;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.GetKeyStatusRequest;
import dev.heddle.api.v1.KeyServiceGrpc.KeyServiceImplBase;
import dev.heddle.api.v1.KeyStatus;
import dev.heddle.api.v1.KeyStatus.PendingPort;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.Problem;
import dev.heddle.format.KeyFiles;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.mkey.KeyCensus;
import dev.heddle.manager.mkey.KeyCensus.State;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.subnet.KeyWatch;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Shows how far ports have their M_Keys, and hands the keys to an operator. */
@Component
final class KeyRpc extends KeyServiceImplBase {
    private static final int PORTS_SHOWN = 100;

    private final Views views;
    private final Streams streams;

    KeyRpc(Views views, Streams streams) {
        this.views = views;
        this.streams = streams;
    }

    @Override
    public void getKeyStatus(GetKeyStatusRequest request, StreamObserver<KeyStatus> caller) {
        View view = views.of(ResourceName.matching("name", request.getName(), "subnets/*/keyStatus"));
        ManagementKey key = view.subnet().settings().sweeps().managementKey();
        KeyCensus census = view.subnet().keys().census();
        KeyStatus.Builder status = KeyStatus.newBuilder()
                .setName(view.name() + "/keyStatus")
                .setEnabled(key.value() != 0)
                .setPerPort(key.current().isPerPort())
                .setProtectionLevel(key.levelInForce())
                .setCurrentPortCount(census.current())
                .setOldPortCount(census.count(State.OLD))
                .setUnknownPortCount(census.count(State.UNKNOWN))
                .setAbsentPortCount(census.count(State.ABSENT))
                .setOpenPortCount(census.count(State.OPEN))
                .setOldKeysConfigured(key.hasOldKeys())
                .setOldKeysNeeded(key.hasOldKeys() && !census.needsNoOldKey());
        census.pending().stream()
                .limit(PORTS_SHOWN)
                .forEach(pending -> status.addPendingPorts(PendingPort.newBuilder()
                        .setPort(view.refs().port(pending.port()))
                        .setState(Enums.like(pending.state(), PendingPort.State.class))));
        reply(caller, status.build());
    }

    /** A problem of the settings shows at the manager's own port, since clients expect every problem to have one. */
    static Stream<Problem> problems(View view) {
        return view.subnet().keys().problems().stream()
                .map(problem -> Problem.newBuilder()
                        .setKind(problem.kind().name())
                        .setPort(Optional.ofNullable(problem.port())
                                .or(() -> Optional.ofNullable(
                                        view.snapshot().fabric().local()))
                                .map(port -> view.refs().port(port))
                                .orElse(PortRef.getDefaultInstance()))
                        .setDetail(problem.detail())
                        .build());
    }

    @Override
    public void downloadKeyFile(DownloadKeyFileRequest request, StreamObserver<HttpBody> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), "keyFiles");
        View view = views.of(name);
        KeyWatch keys = view.subnet().keys();
        Content.Text file =
                switch (name.id()) {
                    case KeyFiles.KEYS -> out -> KeyFiles.writeKeys(keys.keysByPort(), out);
                    case KeyFiles.NEIGHBORS -> out -> KeyFiles.writeNeighbors(keys.neighbors(), out);
                    default -> throw Errors.invalid("name", "must end in guid2mkey or neighbors");
                };
        if (view.topology().nodes().isEmpty()) {
            throw Errors.of(ErrorReason.NOT_ALLOWED, "the fabric has yet to be read");
        }
        if (name.id().equals(KeyFiles.KEYS)) {
            view.subnet()
                    .events()
                    .add(EventType.M_KEYS_EXPORTED, "the ports' M_Keys were downloaded", List.of(), Caller.name());
        }
        streams.open(caller, outlet -> Chunks.send(Content.ofText(file), "text/plain; charset=utf-8", outlet));
    }
}
