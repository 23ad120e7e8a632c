package dev.heddle.plan.keys;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.PortId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the ports' P_Key tables should be.
 *
 * @param tables by index, less their empty end; a port that is not here is left as it is
 * @param enforcing the switch ports that are to check packets both ways once their table is written; no other does
 * @param kept the end ports where another manager's keys stand against the policy
 * @param inherited the partitions in which another manager's choice awaits ports that are absent or new
 */
public record PKeyPlan(
        Map<PortId, List<PKey>> tables, Set<PortId> enforcing, List<Difference> kept, Set<PKey> inherited) {
    public static final PKeyPlan EMPTY = new PKeyPlan(Map.of(), Set.of(), List.of(), Set.of());

    /** @param wanted the table that the port gets once the operator confirms */
    public record Difference(PortId port, Guid portGuid, List<PKey> table, List<PKey> wanted) {}

    public PKeyPlan {
        tables = Collections.unmodifiableMap(tables);
        enforcing = Collections.unmodifiableSet(enforcing);
        kept = List.copyOf(kept);
    }

    /** The partitions in which what is kept differs from the policy, by their low 15 bits. */
    public Set<PKey> disputed() {
        Set<PKey> keys = new TreeSet<>(inherited);
        for (Difference difference : kept) {
            addMissing(difference.table, difference.wanted, keys);
            addMissing(difference.wanted, difference.table, keys);
        }
        return keys;
    }

    private static void addMissing(List<PKey> table, List<PKey> from, Set<PKey> keys) {
        table.stream().filter(key -> key.isValid() && !from.contains(key)).forEach(key -> keys.add(key.limited()));
    }
}
