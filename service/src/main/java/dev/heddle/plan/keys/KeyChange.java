package dev.heddle.plan.keys;

import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.Partition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The partitions that one port's table leaves and enters. The default partition is neither: every port is in it. */
public record KeyChange(List<PKey> present, List<PKey> wanted) {

    public boolean losesKeys() {
        return !present.equals(wanted) && !partitionsIn(wanted).containsAll(partitionsIn(present));
    }

    /** By their low 15 bits. */
    public Set<PKey> gained() {
        Set<PKey> gained = partitionsIn(wanted);
        gained.removeAll(partitionsIn(present));
        return gained;
    }

    /** The wanted table without the partitions that it enters. A key that would make way for one stays where it is. */
    public List<PKey> withoutGains() {
        Set<PKey> gained = gained();
        return gained.isEmpty()
                ? wanted
                : Slots.normalized(IntStream.range(0, wanted.size())
                        .mapToObj(
                                index -> gained.contains(wanted.get(index).limited()) ? kept(index) : wanted.get(index))
                        .toList());
    }

    private PKey kept(int index) {
        return index < present.size() && wanted.contains(present.get(index)) ? present.get(index) : PKey.NONE;
    }

    private static Set<PKey> partitionsIn(List<PKey> table) {
        return table.stream()
                .map(PKey::limited)
                .filter(key -> key.isValid() && !key.equals(Partition.DEFAULT_KEY))
                .collect(Collectors.toCollection(HashSet::new));
    }
}
