package dev.heddle.manager.diagnosis;

import dev.heddle.format.export.HostList;
import dev.heddle.format.export.SlurmNames;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Node;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times, hosts and lists as a diagnosis spells them. */
final class Wording {
    private Wording() {}

    static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    /** Empty, or with a space in front. */
    static String when(@Nullable Instant start, @Nullable Instant end) {
        if (start == null) {
            return end == null ? "" : " until " + time(end);
        }
        if (end == null) {
            return " since " + time(start);
        }
        return time(start).equals(time(end)) ? " at " + time(start) : " from " + time(start) + " to " + time(end);
    }

    /** What the adapters of one host share. One whose description names no host is a host by itself. */
    static String hostKey(Node adapter) {
        return SlurmNames.host(adapter).map(Labels::key).orElseGet(adapter.guid()::toString);
    }

    /** The hosts of these nodes as a Slurm list, which requests take. Adapters that name no host follow by GUID. */
    static String hosts(Collection<Node> nodes) {
        List<Node> adapters = nodes.stream().filter(Node::isHost).toList();
        String named = HostList.of(adapters.stream()
                .flatMap(node -> SlurmNames.host(node).stream())
                .toList());
        Stream<String> unnamed = adapters.stream()
                .filter(node -> SlurmNames.host(node).isEmpty())
                .map(node -> node.guid().toString());
        return Stream.concat(
                        Stream.of(named).filter(list -> !list.isEmpty()),
                        unnamed.distinct().sorted())
                .collect(Collectors.joining(","));
    }

    static long hostCount(Collection<Node> nodes) {
        return nodes.stream()
                .filter(Node::isHost)
                .map(Wording::hostKey)
                .distinct()
                .count();
    }

    /** The first few, and how many more there are. */
    static String some(Collection<String> items, int shown) {
        String first = items.stream().limit(shown).collect(Collectors.joining(", "));
        return items.size() > shown ? first + " and " + (items.size() - shown) + " more" : first;
    }

    static String jobs(Collection<String> ids) {
        return (ids.size() == 1 ? "job " : "jobs ") + some(new TreeSet<>(ids), 5);
    }
}
