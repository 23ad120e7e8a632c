package dev.heddle.policy.services;

import dev.heddle.ib.Guid;
import dev.heddle.util.change.StoreException;
import java.time.Instant;
import java.util.List;

/** One subnet's memory of registered services. Any method may throw {@link StoreException}. */
public interface ServiceStore {

    List<Service.Registered> load();

    /** Adds or replaces a service, and may clear away those whose lease has ended by now. */
    void save(Service.Registered service, Instant now);

    void delete(Guid port, ServiceId id);

    /** For subnets whose services end with the process. */
    static ServiceStore inMemory() {
        ServiceTable table = new ServiceTable();
        return new ServiceStore() {
            @Override
            public List<Service.Registered> load() {
                return table.view().all().stream()
                        .map(Service.Registered.class::cast)
                        .toList();
            }

            @Override
            public void save(Service.Registered service, Instant now) {
                table.expire(now);
                table.put(service);
            }

            @Override
            public void delete(Guid port, ServiceId id) {
                table.view().registered(port, id).ifPresent(table::remove);
            }
        };
    }
}
