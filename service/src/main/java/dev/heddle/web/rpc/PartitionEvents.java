package dev.heddle.web.rpc;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.heddle.ib.PKey;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.Labels;
import dev.heddle.policy.partition.Partition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the events of the partitions that a filter names. Events hold P_Keys, and a key may pass from one tenant to the next,
 * so a name stands for its key only from that partition's creation until the next one's.
 */
record PartitionEvents(Subnet subnet) {
    /** By P_Key, the ids of the events that are meant. */
    Map<PKey, RangeSet<Long>> of(String field, List<String> names) {
        Map<PKey, RangeSet<Long>> all = new HashMap<>();
        Fields.each(field, names, this::find)
                .forEach(found -> all.computeIfAbsent(found.getKey(), key -> TreeRangeSet.create())
                        .addAll(found.getValue()));
        return all;
    }

    /** A partition that is deleted or renamed is found by the last audit entry that gives it this name. */
    private Map.Entry<PKey, RangeSet<Long>> find(String field, String name) {
        try {
            PKey key = PartitionNames.key(subnet, field, name);
            return Map.entry(
                    key,
                    PartitionNames.isKey(name)
                            ? TreeRangeSet.create(List.of(Range.<Long>all()))
                            : idsUnder(name, key, true));
        } catch (StatusRuntimeException error) {
            if (error.getStatus().getCode() != Status.Code.NOT_FOUND) {
                throw error;
            }
            PKey key = changes()
                    .flatMap(event -> event.subject().partitions().stream().filter(each -> calls(event, each, name)))
                    .findFirst()
                    .orElseThrow(() -> error);
            return Map.entry(key, idsUnder(name, key, false));
        }
    }

    private RangeSet<Long> idsUnder(String name, PKey key, boolean exists) {
        Pattern creation = Pattern.compile("partition " + key + "( \\((?:(?!partition 0x).){0,255}\\))? created");
        RangeSet<Long> ids = TreeRangeSet.create();
        long end = Long.MAX_VALUE;
        boolean named = exists;
        for (Event event : changes()
                .filter(change -> change.subject().partitions().contains(key))
                .toList()) {
            named |= calls(event, key, name);
            if (creation.matcher(event.message()).find()) {
                if (named) {
                    ids.add(Range.closedOpen(event.sequence(), end));
                }
                named = false;
                end = event.sequence();
            }
        }
        if (named) {
            ids.add(Range.lessThan(end));
        }
        return ids;
    }

    private Stream<Event> changes() {
        return subnet.events().newestFirst().filter(event -> event.type() == EventType.CHANGE);
    }

    private static boolean calls(Event event, PKey key, String name) {
        return Labels.key(event.message()).contains(Labels.key(Partition.title(key, name.strip())));
    }
}
