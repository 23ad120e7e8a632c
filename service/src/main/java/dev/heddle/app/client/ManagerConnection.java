package dev.heddle.app.client;

import com.google.protobuf.Empty;
import dev.heddle.app.client.PortProbe.GrpcPort;
import dev.heddle.app.client.ServerUrl.Security;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import io.netty.handler.ssl.JdkSslContext;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A gRPC channel to one manager, whose calls carry the token and have a deadline. */
public final class ManagerConnection implements AutoCloseable {
    /** A page of 10,000 passes gRPC's own limit. */
    private static final int MAX_ANSWER_BYTES = 256 << 20;

    private final String server;
    private final String subnet;
    private final ManagedChannel transport;
    private final Channel channel;

    private ManagerConnection(String server, String subnet, ManagedChannel transport, Channel channel) {
        this.server = server;
        this.subnet = subnet;
        this.transport = transport;
        this.channel = channel;
    }

    /** @param token empty for none */
    static ManagerConnection open(
            ServerUrl url, Supplier<JdkSslContext> tls, String token, String subnet, Timeouts timeouts) {
        GrpcPort port = new PortProbe(tls, timeouts.connect()).find(url);
        port.requireFitFor(token);
        ClientProcess.awaitWarmUp();
        NettyChannelBuilder builder = NettyChannelBuilder.forAddress(
                        new InetSocketAddress(port.address(), port.url().port()))
                .overrideAuthority(port.url().toString())
                .maxInboundMessageSize(MAX_ANSWER_BYTES)
                .directExecutor()
                .disableRetry();
        ManagedChannel transport = port.url().security() == Security.TLS
                ? builder.sslContext(tls.get()).build()
                : builder.usePlaintext().build();
        if (!port.instance().isEmpty() && !port.instance().equals(instanceAt(transport, timeouts.connect()))) {
            transport.shutdownNow();
            throw CommandFailure.unreachable("the Heddle at " + url + " serves gRPC on its port "
                    + port.url().port() + ", but " + port.url()
                    + " does not lead to it; give the address that does with --url");
        }
        Metadata headers = new Metadata();
        if (!token.isEmpty()) {
            headers.put(header("authorization"), "Bearer " + token);
        }
        Channel channel = ClientInterceptors.intercept(
                transport, MetadataUtils.newAttachHeadersInterceptor(headers), new Deadlines(timeouts.call()));
        return new ManagerConnection(url.toString(), "subnets/" + subnet, transport, channel);
    }

    /** For stubs. A call that sets no deadline of its own gets that of {@code --timeout}. */
    public Channel channel() {
        return channel;
    }

    /** The subnet's resource name, such as {@code subnets/default}. */
    public String subnet() {
        return subnet;
    }

    /** The resource name of a member of one of the subnet's collections. */
    public String resource(String collection, String id) {
        if (id.isEmpty() || id.contains("/")) {
            throw CommandFailure.usage("'" + id + "' cannot stand here: it is empty or has a slash");
        }
        return subnet + "/" + collection + "/" + id;
    }

    /** The host and port, as the user gave them. */
    public String server() {
        return server;
    }

    @Override
    public void close() {
        transport.shutdownNow();
    }

    /**
     * Behind a tunnel or a container's mapped ports, the gRPC port's number may lead to another manager, which must get
     * neither the token nor the change. The health check is the one call that needs no token.
     */
    private static String instanceAt(Channel transport, Duration timeout) {
        MethodDescriptor.Marshaller<Empty> ignored = ProtoUtils.marshaller(Empty.getDefaultInstance());
        MethodDescriptor<Empty, Empty> check = MethodDescriptor.newBuilder(ignored, ignored)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("grpc.health.v1.Health/Check")
                .build();
        AtomicReference<Metadata> trailers = new AtomicReference<>();
        Channel watched = ClientInterceptors.intercept(
                transport,
                MetadataUtils.newCaptureMetadataInterceptor(new AtomicReference<>(), trailers),
                new Deadlines(timeout));
        try {
            ClientCalls.blockingUnaryCall(watched, check, CallOptions.DEFAULT, Empty.getDefaultInstance());
        } catch (StatusRuntimeException unwell) {
            trailers.set(unwell.getTrailers());
        }
        Metadata found = trailers.get();
        return found == null ? "" : String.valueOf(found.get(header("heddle-instance")));
    }

    private static Metadata.Key<String> header(String name) {
        return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
    }

    /** @param call the wait for one answer. That for a connection is shorter, since nothing is computed for it. */
    record Timeouts(Duration call) {
        private static final Duration MAX_CONNECT = Duration.ofSeconds(10);

        Duration connect() {
            return call.compareTo(MAX_CONNECT) < 0 ? call : MAX_CONNECT;
        }
    }

    private record Deadlines(Duration timeout) implements ClientInterceptor {
        @Override
        public <Q, A> ClientCall<Q, A> interceptCall(MethodDescriptor<Q, A> method, CallOptions options, Channel next) {
            return next.newCall(
                    method,
                    options.getDeadline() == null
                            ? options.withDeadlineAfter(timeout.toMillis(), TimeUnit.MILLISECONDS)
                            : options);
        }
    }
}
