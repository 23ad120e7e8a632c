package dev.heddle.web.rpc;

import com.google.api.AnnotationsProto;
import com.google.protobuf.DescriptorProtos.MethodOptions;
import com.google.protobuf.DescriptorProtos.MethodOptions.IdempotencyLevel;
import io.grpc.MethodDescriptor;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;

/** What a call does, which decides who may make it and whose {@link Budget} pays for it. */
public enum CallClass {
    READ,
    CHANGE,
    HEALTH;

    /** A method reads if it is bound to GET or marked {@code NO_SIDE_EFFECTS}. Any other is taken for a change. */
    public static CallClass of(MethodDescriptor<?, ?> method) {
        if (HealthGrpc.SERVICE_NAME.equals(method.getServiceName())) {
            return HEALTH;
        }
        if (!(method.getSchemaDescriptor() instanceof ProtoMethodDescriptorSupplier schema)) {
            return CHANGE;
        }
        MethodOptions options = schema.getMethodDescriptor().getOptions();
        boolean onlyReads = options.getExtension(AnnotationsProto.http).hasGet()
                || options.getIdempotencyLevel() == IdempotencyLevel.NO_SIDE_EFFECTS
                || method.getFullMethodName().startsWith("grpc.reflection.");
        return onlyReads ? READ : CHANGE;
    }
}
