package dev.heddle.manager.diagnosis;

import dev.heddle.ib.Guid;
import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What those who are asked about depend on. */
sealed interface Paths permits HostPaths, AllPaths {
    /** @param isLikely false if their traffic may cross it, but nothing says that much of it does */
    record Contact(Exposure exposure, boolean isLikely) {}

    /** The adapters and switches that are asked about; none for the whole fabric. */
    List<Node> nodes();

    /** The places among the running jobs of those that are asked about, or that run on those hosts. */
    int[] jobs();

    boolean hasJob(String id);

    boolean hasNode(Guid node);

    /** Whether one of the hosts hangs on this switch. */
    boolean hasSwitch(Guid node);

    /** Empty if the link cannot touch them. */
    Optional<Contact> contact(Link link, Set<String> jobsAtStart);

    /** Whether much of their traffic crosses this link, or could. */
    boolean isOnTheirWay(Link link);

    /** The routes between them that do not arrive. */
    Optional<Fault> unrouted();

    /** Follows the routes between the hosts; none for the whole fabric. */
    void forEachRoute(RouteSample.Visitor visitor);

    /** Follows the routes between all their ports, whichever rails and flows they are taken to have. */
    void forEachOtherRoute(RouteSample.Visitor visitor);

    List<String> unknowns();
}
