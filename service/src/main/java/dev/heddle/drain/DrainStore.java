package dev.heddle.drain;

import dev.heddle.topology.PortId;
import java.util.List;
import java.util.Optional;

/** Keeps one subnet's drains across restarts. Any method may throw a {@code StoreException}. */
public interface DrainStore {
    DrainStore NONE = new DrainStore() {
        @Override
        public Optional<List<Drain>> load() {
            return Optional.empty();
        }

        @Override
        public void save(Drain drain) {}

        @Override
        public void delete(PortId place) {}
    };

    /** Absent if this store keeps nothing, so that what is in memory stands. */
    Optional<List<Drain>> load();

    void save(Drain drain);

    void delete(PortId place);
}
