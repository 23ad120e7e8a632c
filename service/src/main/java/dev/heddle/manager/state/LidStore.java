package dev.heddle.manager.state;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** One subnet's memory of base LIDs by port GUID, which outlives the process and the port's presence. */
public interface LidStore {
    Map<Guid, Lid> load();

    /** Records all of these or none. A port that was remembered with one of these LIDs is forgotten. */
    void save(Map<Guid, Lid> lids);

    static LidStore inMemory() {
        return new LidStore() {
            private final Map<Guid, Lid> lids = new HashMap<>();

            @Override
            public synchronized Map<Guid, Lid> load() {
                return Map.copyOf(lids);
            }

            @Override
            public synchronized void save(Map<Guid, Lid> assigned) {
                lids.values().removeAll(Set.copyOf(assigned.values()));
                lids.putAll(assigned);
            }
        };
    }
}
