package dev.heddle.policy.drain;

import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** Keeps one subnet's drains across restarts. Any method may throw a {@code StoreException}. */
public interface DrainStore {

    List<Drain> load();

    /** One of which only the effect is known leaves a stored one its words. */
    void save(Drain drain);

    void delete(PortId place);

    /** For subnets whose drains end with the process. */
    static DrainStore inMemory() {
        Map<PortId, Drain> drains = new ConcurrentSkipListMap<>();
        return new DrainStore() {
            @Override
            public List<Drain> load() {
                return List.copyOf(drains.values());
            }

            @Override
            public void save(Drain drain) {
                drains.merge(
                        drain.place(),
                        drain,
                        (stored, saved) -> saved.knownCreateTime().isPresent() ? saved : stored);
            }

            @Override
            public void delete(PortId place) {
                drains.remove(place);
            }
        };
    }
}
