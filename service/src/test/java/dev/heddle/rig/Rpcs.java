package dev.heddle.rig;

import com.google.protobuf.Message;
import dev.heddle.web.rest.Route;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Calls routes and RPCs that a test found by reflection, so that those added later are covered too. */
public final class Rpcs {
    private Rpcs() {}

    /** The route's path on a subnet, with this text for every other identifier. */
    public static String path(Route route, String subnet, String id) {
        return route.path().toString().replace("{subnet}", subnet).replaceAll("\\{\\w+}", id);
    }

    /** How a call ends. A stream counts as answered by its first message, or by staying open. */
    public static Status call(
            Channel channel, MethodDescriptor<Message, Message> method, Metadata headers, Message request) {
        CompletableFuture<Status> end = new CompletableFuture<>();
        ClientCall<Message, Message> call = channel.newCall(method, CallOptions.DEFAULT);
        call.start(
                new ClientCall.Listener<>() {
                    @Override
                    public void onMessage(Message message) {
                        end.complete(Status.OK);
                    }

                    @Override
                    public void onClose(Status status, Metadata trailers) {
                        end.complete(status);
                    }
                },
                headers);
        call.request(1);
        call.sendMessage(request);
        call.halfClose();
        boolean mayStayQuiet = !method.getType().serverSendsOneMessage();
        try {
            return (mayStayQuiet
                            ? end.completeOnTimeout(Status.OK, 2, TimeUnit.SECONDS)
                            : end.orTimeout(Daemon.PATIENCE.toSeconds(), TimeUnit.SECONDS))
                    .join();
        } finally {
            call.cancel("done", null);
        }
    }
}
