package dev.heddle.policy.services;

import dev.heddle.ib.Guid;
import dev.heddle.ib.sa.ServiceRecord;
import java.util.Comparator;

/** The order of the directory: by port, then service ID, and there an operator's entry before those of hosts. */
record ServiceKey(Guid port, ServiceId id, int pKey, long gidPrefix) implements Comparable<ServiceKey> {
    private static final int REGISTERED = -1;
    private static final Comparator<ServiceKey> ORDER = Comparator.comparing(ServiceKey::port)
            .thenComparing(ServiceKey::id)
            .thenComparingInt(ServiceKey::pKey)
            .thenComparingLong(ServiceKey::gidPrefix);

    static ServiceKey registered(Guid port, ServiceId id) {
        return new ServiceKey(port, id, REGISTERED, 0);
    }

    static ServiceKey of(Service service) {
        return service instanceof Service.Announced announced
                ? new ServiceKey(
                        service.port(),
                        service.id(),
                        service.pKey().value(),
                        announced.content().get(ServiceRecord.SERVICE_GID).high())
                : registered(service.port(), service.id());
    }

    @Override
    public int compareTo(ServiceKey other) {
        return ORDER.compare(this, other);
    }
}
