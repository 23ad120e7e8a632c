package dev.heddle.policy.services;

import dev.heddle.ib.Guid;
import dev.heddle.util.collect.SortedTree;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The directory at one revision, by port and then service ID. Lookups are exact, and take logarithmic time. */
public final class Services {
    static final Services NONE = new Services(0, SortedTree.empty());

    private final long revision;
    private final SortedTree<ServiceKey, Service> entries;

    private Services(long revision, SortedTree<ServiceKey, Service> entries) {
        this.revision = revision;
        this.entries = entries;
    }

    /** Rises with every change, and starts anew with the process. */
    public long revision() {
        return revision;
    }

    public Collection<Service> all() {
        return entries.values();
    }

    public List<Service> at(Guid port) {
        return entries.from(ServiceKey.registered(port, new ServiceId(0)))
                .takeWhile(service -> service.port().equals(port))
                .toList();
    }

    public List<Service> at(Guid port, ServiceId id) {
        return entries.from(ServiceKey.registered(port, id))
                .takeWhile(
                        service -> service.port().equals(port) && service.id().equals(id))
                .toList();
    }

    /** The ports that have a service. This one lookup goes through the whole directory. */
    public List<Guid> listeners(ServiceId id) {
        return all().stream()
                .filter(service -> service.id().equals(id))
                .map(Service::port)
                .distinct()
                .toList();
    }

    public Optional<Service.Registered> registered(Guid port, ServiceId id) {
        return entries.get(ServiceKey.registered(port, id)).map(Service.Registered.class::cast);
    }

    /** The entry that this one would take the place of. */
    public Optional<Service> replacedBy(Service service) {
        return entries.get(ServiceKey.of(service));
    }

    Services with(Service service) {
        return new Services(revision + 1, entries.with(ServiceKey.of(service), service));
    }

    Services without(Service service) {
        return new Services(revision + 1, entries.without(ServiceKey.of(service)));
    }
}
