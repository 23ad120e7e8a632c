package dev.heddle.web.rpc;

import com.google.api.FieldBehavior;
import com.google.api.FieldBehaviorProto;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.util.List;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/**
 * Stands before every service method. It refuses a request that lacks a {@code REQUIRED} field or holds an enum number
 * that the contract does not know, and ends the call with whatever the method throws.
 */
@Component
@GlobalServerInterceptor
@Order(Ordered.LOWEST_PRECEDENCE)
final class CallGuard implements ServerInterceptor {
    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            private boolean failed;

            @Override
            public void onMessage(Q request) {
                guard(() -> {
                    check((Message) request, "");
                    super.onMessage(request);
                });
            }

            @Override
            public void onHalfClose() {
                guard(super::onHalfClose);
            }

            private void guard(Runnable step) {
                if (failed) {
                    return;
                }
                try {
                    step.run();
                } catch (RuntimeException failure) {
                    failed = true;
                    Errors.close(call, Errors.explain(failure));
                }
            }
        };
    }

    private static void check(Message message, String path) {
        for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
            String name = path + field.getName();
            boolean given = field.isRepeated() ? message.getRepeatedFieldCount(field) > 0 : message.hasField(field);
            if (!given) {
                if (field.getOptions()
                        .getExtension(FieldBehaviorProto.fieldBehavior)
                        .contains(FieldBehavior.REQUIRED)) {
                    throw Errors.invalid(name, "is required");
                }
            } else if (message.getField(field) instanceof List<?> values) {
                for (int i = 0; i < values.size(); i++) {
                    checkValue(values.get(i), name + "[" + i + "]");
                }
            } else {
                checkValue(message.getField(field), name);
            }
        }
    }

    private static void checkValue(Object value, String name) {
        if (value instanceof Message nested) {
            check(nested, name + ".");
        } else if (value instanceof EnumValueDescriptor choice
                && choice.getType().findValueByNumber(choice.getNumber()) == null) {
            throw Errors.invalid(name, Enums.expected(choice.getType()) + ", not " + choice.getNumber());
        }
    }
}
