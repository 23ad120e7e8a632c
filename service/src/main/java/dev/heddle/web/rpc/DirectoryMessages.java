package dev.heddle.web.rpc;

import dev.heddle.api.v1.ReachServiceResponse;
import dev.heddle.api.v1.Service.Origin;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.qos.PathDemand;
import dev.heddle.policy.services.Service;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.policy.services.Services;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Services as messages, and their resource names. */
record DirectoryMessages(View view) {
    private static final Pattern ID = Pattern.compile("([^-]+)-([^-]+)(?:-([^-]+))?");

    /** The last part of a service's resource name. */
    static String id(Service service) {
        return service.port() + "-" + service.id().hex()
                + (service instanceof Service.Announced ? "-" + service.pKey() : "");
    }

    static Service find(Services services, ResourceName name) {
        Matcher parts = ID.matcher(name.id());
        if (!parts.matches()) {
            throw Errors.invalid(
                    name.field(),
                    "'" + name.id()
                            + "' is not a port GUID, a hyphen and a service ID, such as 0x2c90300000011-tcp:4420");
        }
        Guid port = Errors.checking(name.field(), () -> Guid.parse(parts.group(1)));
        ServiceId id = Errors.checking(name.field(), () -> ServiceId.parse(parts.group(2)));
        PKey key = parts.group(3) == null ? null : new PKey((int) Fields.hex(name.field(), parts.group(3), Short.SIZE));
        return services.at(port, id).stream()
                .filter(service ->
                        service instanceof Service.Announced ? service.pKey().equals(key) : key == null)
                .findFirst()
                .orElseThrow(() -> Errors.notFound(name.field(), id + " is not registered on port " + port));
    }

    dev.heddle.api.v1.Service service(Service service) {
        var message = dev.heddle.api.v1.Service.newBuilder()
                .setName(view.name() + "/services/" + id(service))
                .setPort(service.port().toString())
                .setListener(view.refs().port(view.aliases().portOf(service.port())))
                .setServiceId(service.id().toString())
                .setPkey(text(service.pKey()))
                .setDisplayName(service.name());
        Instant expiry = service.expiry();
        if (expiry != null) {
            message.setExpireTime(Replies.timestamp(expiry))
                    .setLeaseSeconds(view.subnet().directory().leaseSeconds(service));
        }
        return service instanceof Service.Registered registered
                ? message.setOrigin(Origin.OPERATOR)
                        .setOwner(registered.owner())
                        .setHolderCount(registered.holders())
                        .setEtag(registered.etag())
                        .build()
                : message.setOrigin(Origin.HOST).setHolderCount(1).build();
    }

    ReachServiceResponse reach(Reach reach, ServiceId id) {
        ReachServiceResponse.Builder message = ReachServiceResponse.newBuilder()
                .setOutcome(Enums.like(reach.outcome(), ReachServiceResponse.Outcome.class))
                .setExplanation(reach.explanation())
                .setRegistered(reach.registered())
                .setClient(view.refs().port(reach.client()))
                .setServer(view.refs().port(reach.server()))
                .setPkey(text(reach.pKey()));
        if (reach.outcome().compareTo(Reach.Outcome.NO_ROUTE) >= 0) {
            EndPort from = view.topology()
                    .endPort(reach.wayBack() ? reach.server() : reach.client())
                    .orElseThrow();
            EndPort to = view.topology()
                    .endPort(reach.wayBack() ? reach.client() : reach.server())
                    .orElseThrow();
            Lid lid = view.lids().lidOf(to.guid());
            message.setPath(new PathMessages(view)
                    .path(from, to, lid, PathDemand.in(reach.pKey()).forService(id)));
        }
        return message.build();
    }

    private static String text(PKey key) {
        return key.isValid() ? key.toString() : "";
    }
}
