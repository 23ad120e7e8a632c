package dev.heddle.manager.diagnosis;

import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.job.Rails;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whether two ports or two hosts can talk.
 *
 * @param pairs at least one
 */
public record Connectivity(List<Pair> pairs, List<String> unknowns) {
    /** In the order in which a connection meets them. The names are part of the API. */
    public enum Outcome {
        MISSING,
        NO_MASTER,
        NO_LID,
        LINK_NOT_ACTIVE,
        NO_SHARED_PARTITION,
        BOTH_LIMITED,
        KEY_NOT_APPLIED,
        NO_ROUTE,
        KEY_FILTERED,
        DENIED_BY_QOS,
        CONNECTED
    }

    /**
     * @param pKey the first port's key for the partition in which they talk, or {@link PKey#NONE}
     * @param wayBack whether only the route from the second port is broken
     */
    public record Pair(
            EndPort from, EndPort to, Outcome outcome, String detail, String advice, PKey pKey, boolean wayBack) {}

    /**
     * @param from the ports of one host or node, which may be missing
     * @param to those of another
     * @param partition {@link PKey#NONE} if any will do
     */
    public static Connectivity between(
            List<EndPort> from, List<EndPort> to, PKey partition, Subnet subnet, Snapshot snapshot) {
        PairCheck check = new PairCheck(subnet, snapshot, partition);
        List<Pair> pairs = partners(from, to).stream()
                .map(ends -> check.of(ends.get(0), ends.get(1)))
                .toList();
        List<String> unknowns = new ArrayList<>(Unknowns.ofConnectivity(subnet, snapshot));
        if (from.size() > 1 && to.size() > 1) {
            unknowns.addAll(Rails.of(List.of(from, to)).notes());
        }
        Set<EndPort> paired = new HashSet<>();
        pairs.forEach(pair -> paired.addAll(List.of(pair.from(), pair.to())));
        Topology known = subnet.history().withMissingNodes();
        List<String> alone = Stream.concat(from.stream(), to.stream())
                .filter(port -> !paired.contains(port))
                .map(port -> known.labels().of(port.id()))
                .toList();
        if (!alone.isEmpty()) {
            unknowns.add("not checked, as the other side has no port on their rails: " + Wording.some(alone, 8));
        }
        if (!paired.stream().allMatch(check::knowsKeys)) {
            unknowns.add("a port's P_Key table has not been read, and is taken to hold the default key alone");
        }
        return new Connectivity(pairs, unknowns);
    }

    public Outcome outcome() {
        return worst().outcome();
    }

    public String summary() {
        long connected = pairs.stream()
                .filter(pair -> pair.outcome() == Outcome.CONNECTED)
                .count();
        String all = Counted.of(pairs.size(), "pair") + " of ports";
        if (connected == pairs.size()) {
            return pairs.size() == 1
                    ? "They can talk: " + worst().detail() + "."
                    : "They can talk, on all " + all + ".";
        }
        return (connected == 0 ? "They cannot talk: " : "They can talk on only " + connected + " of " + all + ": ")
                + worst().detail() + ".";
    }

    private Pair worst() {
        return pairs.stream().min(Comparator.comparing(Pair::outcome)).orElseThrow();
    }

    /** By rail, as a job's ports are. A single port has no rail, and is tried with each port of the other side. */
    private static List<List<EndPort>> partners(List<EndPort> from, List<EndPort> to) {
        if (from.size() == 1 || to.size() == 1) {
            return from.stream()
                    .flatMap(one -> to.stream().map(other -> List.of(one, other)))
                    .toList();
        }
        Map<?, EndPort> byGuid =
                Stream.concat(from.stream(), to.stream()).collect(Collectors.toMap(EndPort::guid, port -> port));
        return Rails.of(List.of(from, to)).rails().stream()
                .filter(rail -> rail.size() == 2)
                .map(rail -> rail.stream()
                        .flatMap(guid -> Stream.ofNullable(byGuid.get(guid)))
                        .toList())
                .toList();
    }
}
