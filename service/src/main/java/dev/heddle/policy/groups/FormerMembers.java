package dev.heddle.policy.groups;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The ports in an earlier manager's multicast trees that lack ClientReregister. Their hosts go on using the old MLIDs,
 * and never tell of their groups. The table's monitor guards it.
 */
final class FormerMembers {
    private final Map<Lid, List<Applicant>> byMlid = new TreeMap<>();

    void replace(Map<Lid, List<Applicant>> ports) {
        byMlid.clear();
        ports.forEach((mlid, members) -> byMlid.put(mlid, new ArrayList<>(members)));
        byMlid.values().removeIf(List::isEmpty);
    }

    /** The former members of an MLID that a group has now. Each is returned once. */
    List<Applicant> take(Lid mlid) {
        return Objects.requireNonNullElse(byMlid.remove(mlid), List.of());
    }

    /** Returns whether any port was removed. */
    boolean removeIf(Predicate<Applicant> gone) {
        boolean any = false;
        for (List<Applicant> members : byMlid.values()) {
            any |= members.removeIf(gone);
        }
        byMlid.values().removeIf(List::isEmpty);
        return any;
    }

    boolean holds(Lid mlid) {
        return byMlid.containsKey(mlid);
    }

    Map<Lid, Set<Guid>> trees() {
        Map<Lid, Set<Guid>> trees = new TreeMap<>();
        byMlid.forEach((mlid, members) ->
                trees.put(mlid, members.stream().map(Applicant::port).collect(Collectors.toSet())));
        return trees;
    }
}
