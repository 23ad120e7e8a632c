package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;

import dev.heddle.ib.PKey;
import dev.heddle.policy.partition.KeyRange;
import dev.heddle.policy.partition.Partition;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a confined token or certificate may change.
 *
 * @param keys the partitions, with their groups and services
 */
public record AccessScope(boolean jobs, List<KeyRange> keys) {
    private static final String JOBS = "jobs";
    private static final String SPELLING = "a scope lists 'jobs', P_Keys, and ranges such as 0x100-0x1ff";

    public AccessScope {
        keys = List.copyOf(keys);
        if (!jobs && keys.isEmpty()) {
            throw new IllegalArgumentException(SPELLING + ", and cannot be empty");
        }
        if (keys.stream().anyMatch(range -> range.contains(Partition.DEFAULT_KEY))) {
            throw new IllegalArgumentException(
                    "a scope ends at 0x7ffe, as whoever changes the default partition can open all tenants");
        }
    }

    public static AccessScope parse(List<String> words) {
        List<String> ranges = words.stream()
                .filter(word -> !word.strip().equalsIgnoreCase(JOBS))
                .toList();
        if (!ranges.stream().allMatch(word -> word.strip().regionMatches(true, 0, "0x", 0, 2))) {
            throw new IllegalArgumentException(SPELLING + ", not '" + String.join(",", words) + "'");
        }
        return new AccessScope(
                ranges.size() < words.size(),
                ranges.stream().map(KeyRange::parse).toList());
    }

    public boolean covers(PKey key) {
        return keys.stream().anyMatch(range -> range.contains(key));
    }

    /** Why something is refused. */
    public String refusal(String what) {
        return what + " is outside the caller's scope (" + this + ")";
    }

    @Override
    public String toString() {
        return Stream.concat(
                        jobs ? Stream.of(JOBS) : Stream.empty(), keys.stream().map(KeyRange::toString))
                .collect(joining(", "));
    }
}
