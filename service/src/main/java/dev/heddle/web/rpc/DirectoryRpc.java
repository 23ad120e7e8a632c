package dev.heddle.web.rpc;

import static dev.heddle.web.rpc.Replies.reply;

import com.google.protobuf.Empty;
import dev.heddle.api.v1.CreateServiceRequest;
import dev.heddle.api.v1.DeleteServiceRequest;
import dev.heddle.api.v1.DirectoryServiceGrpc.DirectoryServiceImplBase;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.GetServiceRequest;
import dev.heddle.api.v1.ListServicesRequest;
import dev.heddle.api.v1.ListServicesResponse;
import dev.heddle.api.v1.ReachServiceRequest;
import dev.heddle.api.v1.ReachServiceResponse;
import dev.heddle.api.v1.RenewServiceRequest;
import dev.heddle.api.v1.Service;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.services.Service.Registered;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.policy.services.ServiceRegistry;
import dev.heddle.policy.services.Services;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The service directory, and whether a host can reach a service. */
@Component
final class DirectoryRpc extends DirectoryServiceImplBase {
    private static final String SERVICES = "services";
    private static final int MAX_PORTS_OF_A_HOST = 64;

    private final Views views;

    DirectoryRpc(Views views) {
        this.views = views;
    }

    @Override
    public void listServices(ListServicesRequest request, StreamObserver<ListServicesResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Services services = services(view);
        var atPorts = request.getPort().isEmpty()
                ? services.all().stream()
                : ports(view, "port", request.getPort()).stream()
                        .sorted()
                        .flatMap(port -> view.aliases().guidsOf(port).stream())
                        .flatMap(guid -> services.at(guid).stream());
        ServiceId id = request.getServiceId().isEmpty() ? null : serviceId("service_id", request.getServiceId());
        var found =
                atPorts.filter(service -> id == null || service.id().equals(id)).toList();
        reply(
                caller,
                Page.ofKeys(request, found, DirectoryMessages::id)
                        .into(ListServicesResponse.newBuilder(), new DirectoryMessages(view)::service)
                        .build());
    }

    @Override
    public void getService(GetServiceRequest request, StreamObserver<Service> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), SERVICES);
        View view = views.of(name);
        reply(caller, new DirectoryMessages(view).service(DirectoryMessages.find(services(view), name)));
    }

    @Override
    public void createService(CreateServiceRequest request, StreamObserver<Service> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        Service wanted = request.getService();
        Guid port = absentPort(view, wanted.getPort())
                .orElseGet(() ->
                        view.names().endPort("service.port", wanted.getPort()).guid());
        ServiceId id = serviceId("service.service_id", wanted.getServiceId());
        PKey key = wanted.getPkey().isEmpty()
                ? PKey.NONE
                : PartitionNames.key(view.subnet(), "service.pkey", wanted.getPkey())
                        .full();
        new PartitionScope(view.subnet().partitions(), "service").requireMember(key, port);
        Errors.checking("service.display_name", () -> ServiceRegistry.requireName(wanted.getDisplayName()));
        String owner = owner("service.owner", wanted.getOwner());
        Duration lease = lease("service.lease_seconds", wanted.getLeaseSeconds());
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), "");
        Registered service = Errors.checking(
                "service",
                () -> view.subnet()
                        .directory()
                        .register(port, id, key, wanted.getDisplayName(), owner, lease, options));
        reply(caller, new DirectoryMessages(view).service(service));
    }

    @Override
    public void renewService(RenewServiceRequest request, StreamObserver<Service> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), SERVICES);
        View view = views.of(name);
        String owner = owner("owner", request.getOwner());
        Duration lease = lease("lease_seconds", request.getLeaseSeconds());
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        Registered before = registered(view, name);
        Registered service = Errors.checking(
                "owner", () -> view.subnet().directory().renew(before.port(), before.id(), owner, lease, options));
        reply(caller, new DirectoryMessages(view).service(service));
    }

    @Override
    public void deleteService(DeleteServiceRequest request, StreamObserver<Empty> caller) {
        ResourceName name = ResourceName.of("name", request.getName(), SERVICES);
        View view = views.of(name);
        String owner = owner("owner", request.getOwner());
        ChangeOptions options = Edits.begin(view.subnet(), request.getValidateOnly(), request.getEtag());
        Registered before = registered(view, name);
        Errors.checking(
                "owner", () -> view.subnet().directory().unregister(before.port(), before.id(), owner, options));
        reply(caller, Empty.getDefaultInstance());
    }

    @Override
    public void reachService(ReachServiceRequest request, StreamObserver<ReachServiceResponse> caller) {
        View view = views.of(ResourceName.parent(request.getParent()));
        // Reachability is a matter of the fabric, and is wanted most when other things are broken.
        view.subnet().directory().expire();
        Services services = view.subnet().directory().services();
        ServiceId id = serviceId("service_id", request.getServiceId());
        List<Guid> clients = portsOfOneHost(view, "from", request.getFrom());
        List<Guid> servers = request.getTo().isEmpty()
                ? services.listeners(id).stream()
                        .map(view.aliases()::portOf)
                        .distinct()
                        .toList()
                : portsOfOneHost(view, "to", request.getTo());
        if (servers.isEmpty()) {
            throw Errors.notFound(
                    "to", id + " is not registered; name the server to have the path checked all the same");
        }
        Reach reach = Reach.best(view.snapshot(), services, view.aliases(), clients, servers, id);
        reply(caller, new DirectoryMessages(view).reach(reach, id));
    }

    private static Services services(View view) {
        ServiceRegistry directory = view.subnet().directory();
        directory.expire();
        return directory.knownServices();
    }

    private static Registered registered(View view, ResourceName name) {
        if (DirectoryMessages.find(services(view), name) instanceof Registered service) {
            Caller.requireScope(name.field(), service.pKey());
            return service;
        }
        throw Errors.of(
                ErrorReason.NOT_ALLOWED,
                name.field(),
                "a host made this entry through the SA, and only a host can change it");
    }

    private static List<Guid> portsOfOneHost(View view, String field, String text) {
        List<Guid> ports = ports(view, field, text);
        if (ports.size() > MAX_PORTS_OF_A_HOST) {
            throw Errors.invalid(
                    field, "'" + text + "' fits " + ports.size() + " ports; name one host, or one port by its GUID");
        }
        return ports;
    }

    private static List<Guid> ports(View view, String field, String text) {
        return absentPort(view, text)
                .map(List::of)
                .orElseGet(() -> view.names().endPorts(field, text).stream()
                        .map(EndPort::guid)
                        .toList());
    }

    /** A port that is down has left the topology, and only its GUID still names it. Four digits or fewer are a LID. */
    private static Optional<Guid> absentPort(View view, String text) {
        return Names.asGuid(text)
                .filter(guid -> guid.value() >>> Short.SIZE != 0)
                .filter(guid -> !view.names().knows(guid));
    }

    private static ServiceId serviceId(String field, String text) {
        return Errors.checking(field, () -> ServiceId.parse(text));
    }

    private static String owner(String field, String given) {
        return Errors.checking(field, () -> ServiceRegistry.requireOwner(given.isEmpty() ? Caller.name() : given));
    }

    private static @Nullable Duration lease(String field, int seconds) {
        return seconds == 0
                ? null
                : Errors.checking(
                        field, () -> ServiceRegistry.requireLease(Duration.ofSeconds(Integer.toUnsignedLong(seconds))));
    }
}
