package dev.heddle.lid;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.util.Map;

/** One subnet's memory of base LIDs by port GUID, which outlives the process and the port's presence. */
public interface LidStore {
    Map<Guid, Lid> load();

    /** Records all of these or none. A port that was remembered with one of these LIDs is forgotten. */
    void save(Map<Guid, Lid> lids);
}
