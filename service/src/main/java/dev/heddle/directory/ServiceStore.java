package dev.heddle.directory;

import dev.heddle.change.StoreException;
import dev.heddle.ib.Guid;
import java.time.Instant;
import java.util.List;

/** One subnet's memory of registered services. Each call is atomic and durable, or throws {@link StoreException}. */
public interface ServiceStore {
    /** For subnets whose services end with the process. */
    ServiceStore NONE = new ServiceStore() {
        @Override
        public List<Service.Registered> load() {
            return List.of();
        }

        @Override
        public void save(Service.Registered service, Instant now) {}

        @Override
        public void delete(Guid port, ServiceId id) {}
    };

    List<Service.Registered> load();

    /** Adds or replaces a service, and clears away those whose lease has ended by now. */
    void save(Service.Registered service, Instant now);

    void delete(Guid port, ServiceId id);
}
