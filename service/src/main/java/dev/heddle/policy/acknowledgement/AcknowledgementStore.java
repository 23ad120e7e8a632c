package dev.heddle.policy.acknowledgement;

import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** Keeps one subnet's acknowledgements across restarts. Any method may throw a {@code StoreException}. */
public interface AcknowledgementStore {

    List<Acknowledgement> load();

    void save(Acknowledgement acknowledgement);

    void delete(PortId id);

    /** For subnets whose acknowledgements end with the process. */
    static AcknowledgementStore inMemory() {
        Map<PortId, Acknowledgement> stored = new ConcurrentSkipListMap<>();
        return new AcknowledgementStore() {
            @Override
            public List<Acknowledgement> load() {
                return List.copyOf(stored.values());
            }

            @Override
            public void save(Acknowledgement acknowledgement) {
                stored.put(acknowledgement.id(), acknowledgement);
            }

            @Override
            public void delete(PortId id) {
                stored.remove(id);
            }
        };
    }
}
