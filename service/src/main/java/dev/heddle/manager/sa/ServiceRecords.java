package dev.heddle.manager.sa;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Span;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.policy.services.Service;
import dev.heddle.policy.services.ServiceId;
import dev.heddle.policy.services.ServiceRegistry;
import dev.heddle.policy.services.Services;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** ServiceRecord requests. Hosts also find the services that were registered through the API, but cannot change them. */
record ServiceRecords(ServiceRegistry directory, PortLimits limits) {
    private static final List<Span<ServiceRecord>> IDENTITY =
            List.of(ServiceRecord.SERVICE_ID, ServiceRecord.SERVICE_GID);
    private static final ServiceRecord UNSAID =
            ServiceRecord.TYPE.zero().with(ServiceRecord.LEASE, ServiceRecord.INDEFINITE_LEASE);

    Search<ServiceRecord> serve(Query query) {
        return switch (query.mad().method()) {
            case SET -> announce(query);
            case DELETE -> withdraw(query);
            default -> find(query);
        };
    }

    private Search<ServiceRecord> announce(Query query) {
        Template<ServiceRecord> asked = query.template(ServiceRecord.TYPE, ServiceRecord.COMPONENTS);
        if (!asked.hasAll(IDENTITY)) {
            throw new SaException(Sa.INSUFFICIENT_COMPONENTS, "the ID or GID is missing");
        }
        Guid sender = query.requester().guid();
        Service.Announced service =
                directory.entryFor(ServiceRecord.COMPONENTS.merge(asked.mask(), asked.values(), UNSAID), sender);
        if (!isVisible(query, service)) {
            throw SaException.invalid("the requester is not in the service's partition");
        }
        boolean renewed = false;
        if (directory.services().replacedBy(service).orElse(null) instanceof Service.Announced old) {
            requireRight(query, asked, old);
            renewed = old.sender().equals(sender);
        }
        // A record counts for its sender, who could otherwise make up GIDs or use up another port's share.
        if (!renewed) {
            limits.requireRoom(PortLimit.SERVICES, query.requester(), directory.announcedBy(sender));
        }
        directory.announce(service);
        return Search.of(shown(query, service.content()));
    }

    private Search<ServiceRecord> withdraw(Query query) {
        Template<ServiceRecord> asked = query.template(ServiceRecord.TYPE, ServiceRecord.COMPONENTS);
        List<Service.Announced> matches = candidates(asked).stream()
                .filter(Service.Announced.class::isInstance)
                .map(Service.Announced.class::cast)
                .filter(service -> isVisible(query, service)
                        && asked.without(ServiceRecord.LEASE).matches(service.content()))
                .limit(2)
                .toList();
        if (matches.size() == 1) {
            requireRight(query, asked, matches.get(0));
            directory.withdraw(matches.get(0));
        }
        return Search.of(
                ServiceRecord.TYPE,
                matches.stream().map(service -> shown(query, service.content())).toList());
    }

    private Search<ServiceRecord> find(Query query) {
        Template<ServiceRecord> asked = query.template(ServiceRecord.TYPE, ServiceRecord.COMPONENTS);
        return Search.over(
                ServiceRecord.TYPE,
                candidates(asked),
                service -> content(query, service)
                        .filter(content -> isVisible(query, service) && asked.matches(content))
                        .map(content -> List.of(
                                shown(query, content.with(ServiceRecord.LEASE, directory.leaseSeconds(service)))))
                        .orElse(List.of()));
    }

    private Collection<Service> candidates(Template<ServiceRecord> asked) {
        directory.expire();
        Services services = directory.services();
        Guid port = asked.values().get(ServiceRecord.SERVICE_GID).guid();
        if (!asked.has(ServiceRecord.SERVICE_GID)) {
            return services.all();
        }
        return asked.has(ServiceRecord.SERVICE_ID)
                ? services.at(port, new ServiceId(asked.values().get(ServiceRecord.SERVICE_ID)))
                : services.at(port);
    }

    /** Empty for an operator's entry that a host's own record with the same key stands in for. */
    private Optional<ServiceRecord> content(Query query, Service service) {
        if (service instanceof Service.Announced announced) {
            return Optional.of(announced.content());
        }
        ServiceRecord content = UNSAID.edit()
                .set(ServiceRecord.SERVICE_ID, service.id().value())
                .set(ServiceRecord.SERVICE_GID, query.endpoints().gidOf(service.port()))
                .set(ServiceRecord.P_KEY, service.pKey().value())
                .set(ServiceRecord.NAME, service.name().getBytes(StandardCharsets.UTF_8))
                .build();
        return directory
                        .services()
                        .replacedBy(directory.entryFor(content, service.port()))
                        .isPresent()
                ? Optional.empty()
                : Optional.of(content);
    }

    /** A record without a P_Key is for all who can see its port. */
    private static boolean isVisible(Query query, Service service) {
        if (service.pKey().isValid()) {
            return query.requester().isIn(service.pKey());
        }
        Endpoint port = query.endpoints().answeringTo(service.port());
        return port == null || query.requester().sees(port);
    }

    /** A record with a service key yields only to that key, to its own port, or to a trusted request. */
    private static void requireRight(Query query, Template<ServiceRecord> asked, Service.Announced service) {
        boolean open = service.content().agrees(UNSAID, ServiceRecord.KEY);
        boolean keyed = asked.has(ServiceRecord.KEY) && asked.values().agrees(service.content(), ServiceRecord.KEY);
        Endpoint port = query.endpoints().answeringTo(service.port());
        boolean own = port != null && port.guid().equals(query.requester().guid());
        if (!open && !keyed && !query.trusted() && !own) {
            throw new SaException(Sa.DENIED, "the service key is wrong");
        }
    }

    private static ServiceRecord shown(Query query, ServiceRecord content) {
        return query.trusted() ? content : content.withoutSecrets();
    }
}
