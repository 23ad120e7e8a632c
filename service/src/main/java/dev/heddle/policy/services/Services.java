package dev.heddle.policy.services;

import dev.heddle.ib.Guid;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.pcollections.TreePMap;

/** The directory at one moment, by port and then service ID. Lookups are exact, and take logarithmic time. */
public final class Services {
    static final Services NONE = new Services(TreePMap.empty());

    private final TreePMap<ServiceKey, Service> entries;

    private Services(TreePMap<ServiceKey, Service> entries) {
        this.entries = entries;
    }

    public Collection<Service> all() {
        return entries.values();
    }

    public List<Service> at(Guid port) {
        return entries.tailMap(ServiceKey.registered(port, new ServiceId(0))).values().stream()
                .takeWhile(service -> service.port().equals(port))
                .toList();
    }

    public List<Service> at(Guid port, ServiceId id) {
        return entries.tailMap(ServiceKey.registered(port, id)).values().stream()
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
        return Optional.ofNullable(entries.get(ServiceKey.registered(port, id))).map(Service.Registered.class::cast);
    }

    /** The entry that this one would take the place of. */
    public Optional<Service> replacedBy(Service service) {
        return Optional.ofNullable(entries.get(ServiceKey.of(service)));
    }

    Services with(Service service) {
        return new Services(entries.plus(ServiceKey.of(service), service));
    }

    Services without(Service service) {
        return new Services(entries.minus(ServiceKey.of(service)));
    }
}
