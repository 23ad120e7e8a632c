package dev.heddle.web.security;

import dev.heddle.api.v1.Caller;
import dev.heddle.api.v1.CallerServiceGrpc.CallerServiceImplBase;
import dev.heddle.api.v1.GetCallerRequest;
import dev.heddle.policy.partition.KeyRange;
import dev.heddle.web.rpc.AccessScope;
import dev.heddle.web.rpc.CallClass;
import io.grpc.BindableService;
import io.grpc.MethodDescriptor;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;
import org.springframework.util.function.SingletonSupplier;

/** Tells callers who they are, and what {@link RpcAccess} would let them do. */
@Component
final class CallerRpc extends CallerServiceImplBase {
    private final Keyring keyring;
    private final Supplier<List<MethodDescriptor<?, ?>>> changes;

    /** The services include this one, so they are asked for at the first call. */
    CallerRpc(Keyring keyring, ObjectProvider<BindableService> services) {
        this.keyring = keyring;
        this.changes = SingletonSupplier.of(() -> services.stream()
                .<MethodDescriptor<?, ?>>flatMap(
                        service -> service.bindService().getServiceDescriptor().getMethods().stream())
                .filter(method -> CallClass.of(method) == CallClass.CHANGE)
                .toList());
    }

    @Override
    public void getCaller(GetCallerRequest request, StreamObserver<Caller> answer) {
        Authentication caller = RpcAccess.CALLER.get();
        Optional<AccessScope> scope = Confinement.scopeOf(caller);
        answer.onNext(Caller.newBuilder()
                .setName(caller.getName())
                .setRole(
                        scope.isPresent() || AccessRole.OPERATOR.isHeldBy(caller)
                                ? Caller.Role.OPERATOR
                                : Caller.Role.VIEWER)
                .setAuthenticated(keyring.hasCredentials())
                .addAllAllowedMethods(changes.get().stream()
                        .filter(method -> RpcAccess.allows(caller, method))
                        .map(method -> String.valueOf(method.getBareMethodName()))
                        .sorted()
                        .toList())
                .addAllPartitionKeys(scope.stream()
                        .flatMap(held -> held.keys().stream())
                        .map(KeyRange::toString)
                        .toList())
                .setConfined(scope.isPresent())
                .build());
        answer.onCompleted();
    }
}
