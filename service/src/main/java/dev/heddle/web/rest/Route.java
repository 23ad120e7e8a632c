package dev.heddle.web.rest;

import com.google.api.HttpBody;
import com.google.api.HttpRule;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.ServerMethodDefinition;
import java.util.Objects;

/**
 * One HTTP binding of one RPC.
 *
 * @param body the request field that the HTTP body fills, {@code *} for the whole request, or empty for no body
 * @param handler the service method behind all of the gRPC server's interceptors
 */
public record Route(
        String httpMethod,
        PathTemplate path,
        String body,
        MethodDescriptor rpc,
        ServerMethodDefinition<Message, Message> handler) {

    static Route of(HttpRule rule, MethodDescriptor rpc, ServerMethodDefinition<Message, Message> handler) {
        String template =
                switch (rule.getPatternCase()) {
                    case GET -> rule.getGet();
                    case POST -> rule.getPost();
                    case PUT -> rule.getPut();
                    case PATCH -> rule.getPatch();
                    case DELETE -> rule.getDelete();
                    case CUSTOM, PATTERN_NOT_SET ->
                        throw new IllegalArgumentException(rpc.getFullName() + " has no HTTP method");
                };
        return new Route(rule.getPatternCase().name(), new PathTemplate(template), rule.getBody(), rpc, handler);
    }

    public Message.Builder newRequest() {
        var marshaller =
                (PrototypeMarshaller<Message>) handler.getMethodDescriptor().getRequestMarshaller();
        return Objects.requireNonNull(marshaller.getMessagePrototype()).newBuilderForType();
    }

    /** The type of the HTTP body, for a route that has one. */
    public Descriptor bodyType() {
        Descriptor request = rpc.getInputType();
        return body.equals("*") ? request : request.findFieldByName(body).getMessageType();
    }

    /** Whether the body is a file of any type, and not JSON. */
    public boolean takesFile() {
        return !body.isEmpty() && bodyType().equals(HttpBody.getDescriptor());
    }

    boolean answersWithFile() {
        return rpc.getOutputType().equals(HttpBody.getDescriptor());
    }

    public boolean answersWithEvents() {
        return rpc.isServerStreaming() && !answersWithFile();
    }

    @Override
    public String toString() {
        return httpMethod + " " + path;
    }
}
