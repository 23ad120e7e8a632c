package dev.heddle.manager.state;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.util.change.StoreException;
import java.util.List;
import java.util.Map;

/**
 * What is kept of another manager, beyond what the fabric will show after a power cut.
 *
 * @param limitsDefault whether it made ports limited members of the default partition
 * @param tables the P_Key tables that hold its keys, by port GUID
 * @param groups the parameters of its broadcast groups
 */
public record InheritedState(boolean limitsDefault, Map<Guid, List<PKey>> tables, Map<Gid, GroupParameters> groups) {
    public static final InheritedState NONE = new InheritedState(false, Map.of(), Map.of());

    /** Where it outlives the process. Any method may throw {@link StoreException}. */
    public interface Store {
        InheritedState load();

        /** Writes what differs. The limit is never lifted: it ends when the default partition is claimed. */
        void save(InheritedState before, InheritedState after);

        static Store inMemory() {
            return new Store() {
                private InheritedState stored = NONE;

                @Override
                public synchronized InheritedState load() {
                    return stored;
                }

                @Override
                public synchronized void save(InheritedState before, InheritedState after) {
                    stored = new InheritedState(
                            stored.limitsDefault || after.limitsDefault,
                            before.tables.equals(after.tables) ? stored.tables : after.tables,
                            before.groups.equals(after.groups) ? stored.groups : after.groups);
                }
            };
        }
    }
}
