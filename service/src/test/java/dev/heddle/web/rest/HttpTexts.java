package dev.heddle.web.rest;

import com.google.api.AnnotationsProto;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import dev.heddle.api.v1.EventServiceGrpc;
import dev.heddle.api.v1.JobServiceGrpc;
import dev.heddle.api.v1.PartitionServiceGrpc;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.mock.web.MockHttpServletRequest;

/** Opens the reading of REST requests to the fuzzer. No call is made. */
public final class HttpTexts {
    private static final List<Route> ROUTES = Stream.of(
                    JobServiceGrpc.getServiceDescriptor(),
                    EventServiceGrpc.getServiceDescriptor(),
                    PartitionServiceGrpc.getServiceDescriptor())
            .flatMap(service -> service.getMethods().stream())
            .map(HttpTexts::route)
            .toList();

    private HttpTexts() {}

    @SuppressWarnings("unchecked") // A method with a protobuf descriptor takes and gives protobuf messages.
    private static Route route(io.grpc.MethodDescriptor<?, ?> method) {
        MethodDescriptor rpc = ((ProtoMethodDescriptorSupplier) method.getSchemaDescriptor()).getMethodDescriptor();
        return Route.of(
                rpc.getOptions().getExtension(AnnotationsProto.http),
                rpc,
                ServerMethodDefinition.create(
                        (io.grpc.MethodDescriptor<Message, Message>) method,
                        (call, headers) -> new ServerCall.Listener<>() {}));
    }

    /** The first line has the path and the query, and the rest is the body. */
    public static void request(String text) {
        String[] parts = text.split("\n", 2);
        String[] target = parts[0].split("\\?", 2);
        for (Route route : ROUTES) {
            if (route.path().matches(target[0])) {
                MockHttpServletRequest http = withJson(parts.length == 2 ? parts[1] : "");
                http.setRequestURI(target[0]);
                http.setQueryString(target.length == 2 ? target[1] : null);
                try {
                    RequestReader.read(route, http);
                } catch (StatusRuntimeException | ProblemException refusal) {
                    // The ways in which a request may be refused.
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    public static MockHttpServletRequest withJson(String body) {
        MockHttpServletRequest http = new MockHttpServletRequest();
        http.setContentType("application/json");
        http.setContent(body.getBytes(StandardCharsets.UTF_8));
        return http;
    }
}
