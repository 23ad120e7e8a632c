package dev.heddle.plan.multicast;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What the planner needs to know of a multicast group. Groups that share an MLID share one tree.
 *
 * @param receivers the port GUIDs of the members that send and receive
 * @param sendOnly the port GUIDs of the members that only send
 */
public record TreeRequest(Lid mlid, int serviceLevel, Set<Guid> receivers, Set<Guid> sendOnly) {
    public TreeRequest {
        if (!mlid.isMulticast()) {
            throw new IllegalArgumentException(mlid + " is not a multicast LID");
        }
        receivers = Collections.unmodifiableSet(new HashSet<>(receivers));
        sendOnly = Collections.unmodifiableSet(new HashSet<>(sendOnly));
    }

    public TreeRequest without(Set<Guid> ports) {
        return new TreeRequest(mlid, serviceLevel, Sets.difference(receivers, ports), Sets.difference(sendOnly, ports));
    }

    /** One request for groups that share an MLID, on the lowest of their SLs. */
    static TreeRequest merged(List<TreeRequest> sharing) {
        if (sharing.size() == 1) {
            return sharing.get(0);
        }
        return new TreeRequest(
                sharing.get(0).mlid(),
                sharing.stream().mapToInt(TreeRequest::serviceLevel).min().orElseThrow(),
                sharing.stream().flatMap(group -> group.receivers().stream()).collect(toSet()),
                sharing.stream().flatMap(group -> group.sendOnly().stream()).collect(toSet()));
    }
}
