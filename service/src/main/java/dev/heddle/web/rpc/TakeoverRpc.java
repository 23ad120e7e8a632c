package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import dev.heddle.api.v1.ConfirmTakeoverRequest;
import dev.heddle.api.v1.ConfirmTakeoverResponse;
import dev.heddle.api.v1.TakeoverServiceGrpc.TakeoverServiceImplBase;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.policy.audit.ChangeOptions;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.stereotype.Component;

/** Gives up what was kept of another manager's settings. */
@Component
final class TakeoverRpc extends TakeoverServiceImplBase {
    private final Views views;

    TakeoverRpc(Views views) {
        this.views = views;
    }

    @Override
    public void confirmTakeover(ConfirmTakeoverRequest request, StreamObserver<ConfirmTakeoverResponse> caller) {
        View view = views.of(ResourceName.matching("name", request.getName(), "subnets/*"));
        Subnet subnet = view.subnet();
        ChangeOptions options = Edits.begin(subnet, request.getValidateOnly(), "");
        List<KeptSetting> kept = view.snapshot().assessment().kept();
        ConfirmTakeoverResponse.Builder answer = ConfirmTakeoverResponse.newBuilder()
                .addAllKeptSettings(kept.stream().map(view.refs()::kept).toList());
        if (subnet.policyStatus().awaitsConfirmation() && !options.validateOnly()) {
            long sweep = subnet.policyStatus()
                    .confirmTakeover(Caller.name())
                    .report()
                    .id();
            answer.setSweep(view.name() + "/sweeps/" + sweep);
        }
        reply(caller, answer.build());
    }
}
