package dev.heddle.web.rest;

import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.Message;
import io.grpc.ServerMethodDefinition;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.grpc.server.service.GrpcServiceConfigurer;
import org.springframework.grpc.server.service.GrpcServiceDiscoverer;
import org.springframework.stereotype.Component;

/** The HTTP bindings of every gRPC service bean, each bound to the same interceptors as on the gRPC server. */
@Component
public final class RouteTable {
    private final List<Route> all;

    RouteTable(GrpcServiceDiscoverer services, GrpcServiceConfigurer interceptors) {
        this.all = services.findServices().stream()
                .flatMap(service -> interceptors.configure(service, null).getMethods().stream())
                .flatMap(RouteTable::bindings)
                .sorted(Comparator.comparing((Route route) -> route.path().toString())
                        .thenComparing(Route::httpMethod))
                .toList();
    }

    public List<Route> all() {
        return all;
    }

    /** The routes at a path, whatever their method. Identifiers may hold colons, so a custom verb wins over one. */
    List<Route> at(String path) {
        List<Route> matching =
                all.stream().filter(route -> route.path().matches(path)).toList();
        List<Route> custom =
                matching.stream().filter(route -> route.path().hasCustomVerb()).toList();
        return custom.isEmpty() ? matching : custom;
    }

    @SuppressWarnings("unchecked") // A method with a protobuf descriptor takes and gives protobuf messages.
    private static Stream<Route> bindings(ServerMethodDefinition<?, ?> handler) {
        if (!(handler.getMethodDescriptor().getSchemaDescriptor() instanceof ProtoMethodDescriptorSupplier schema)) {
            return Stream.empty();
        }
        MethodDescriptor rpc = schema.getMethodDescriptor();
        if (!rpc.getOptions().hasExtension(AnnotationsProto.http)) {
            return Stream.empty();
        }
        HttpRule main = rpc.getOptions().getExtension(AnnotationsProto.http);
        return Stream.concat(Stream.of(main), main.getAdditionalBindingsList().stream())
                .map(rule -> Route.of(rule, rpc, (ServerMethodDefinition<Message, Message>) handler));
    }
}
