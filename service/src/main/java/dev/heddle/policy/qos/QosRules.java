package dev.heddle.policy.qos;

import com.google.common.collect.Streams;
import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A QoS policy for paths, as a {@code qos-policy.conf} has it. Any but {@link #NONE} has a default level.
 *
 * @param ulpDefault the SL of the {@code default} line of {@code qos-ulps}
 */
public record QosRules(
        List<PortGroup> groups,
        List<QosLevel> levels,
        List<MatchRule> matchRules,
        List<UlpRule> ulps,
        OptionalInt ulpDefault) {
    public static final QosRules NONE = new QosRules(List.of(), List.of(), List.of(), List.of(), OptionalInt.empty());

    public QosRules {
        groups = List.copyOf(groups);
        levels = List.copyOf(levels);
        matchRules = List.copyOf(matchRules);
        ulps = List.copyOf(ulps);
    }

    public boolean isEmpty() {
        return levels.isEmpty() && ulpDefault.isEmpty();
    }

    /** The level of a query that fits no rule. One that is named so wins over the default of {@code qos-ulps}. */
    public Optional<QosLevel> defaultLevel() {
        return levels.stream()
                .filter(level -> level.name().equalsIgnoreCase(QosLevel.DEFAULT))
                .findFirst()
                .or(() -> ulpDefault.stream()
                        .mapToObj(sl -> QosLevel.ofSl(QosLevel.DEFAULT, sl))
                        .findFirst());
    }

    /** In the order in which they are tried: wherever {@code qos-ulps} stands in the file, its lines come last. */
    public List<MatchRule> allRules() {
        List<MatchRule> all = new ArrayList<>(matchRules);
        for (int i = 0; i < ulps.size(); i++) {
            all.add(ulps.get(i).asMatchRule(groupOfUlp(i)));
        }
        return all;
    }

    /** By name, every group that {@link #allRules} may name. */
    public Map<String, PortGroup> allGroups() {
        Map<String, PortGroup> all = new LinkedHashMap<>();
        groups.forEach(group -> all.put(group.name(), group));
        for (int i = 0; i < ulps.size(); i++) {
            if (ulps.get(i).form().takes == UlpRule.Values.GUIDS) {
                all.put(
                        groupOfUlp(i),
                        PortGroup.ofGuids(groupOfUlp(i), ulps.get(i).values()));
            }
        }
        return all;
    }

    /** No name in a file can hold a double quote, so this is none of them. */
    private static String groupOfUlp(int index) {
        return "\"qos-ulps " + (index + 1) + "\"";
    }

    /** The levels that a path can be given. */
    public List<QosLevel> levelsInUse() {
        return Streams.concat(
                        defaultLevel().stream(),
                        matchRules.stream().map(MatchRule::level),
                        ulps.stream().map(UlpRule::level))
                .distinct()
                .toList();
    }

    /** Whether a level in use has an SL other than 0. */
    public boolean needsSls() {
        return !isEmpty() && levelsInUse().stream().anyMatch(level -> level.sl() != 0);
    }

    /** By P_Key, the names of the partitions that a group names. */
    public Map<PKey, String> namedIn(PartitionPolicy policy) {
        Set<String> names =
                groups.stream().flatMap(group -> group.partitions().stream()).collect(Collectors.toSet());
        return names.isEmpty()
                ? Map.of()
                : policy.partitions().values().stream()
                        .filter(partition -> names.contains(partition.name()))
                        .collect(Collectors.toUnmodifiableMap(Partition::key, Partition::name));
    }

    /** The same rules, in which groups that name partitions have their P_Keys too. */
    public QosRules withKeysOf(Map<PKey, String> partitions) {
        return groups.stream().allMatch(group -> group.partitions().isEmpty())
                ? this
                : new QosRules(
                        groups.stream()
                                .map(group -> group.withKeysOf(partitions))
                                .toList(),
                        levels,
                        matchRules,
                        ulps,
                        ulpDefault);
    }
}
