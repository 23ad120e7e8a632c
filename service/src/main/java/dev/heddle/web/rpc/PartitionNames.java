package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;

import dev.heddle.ib.PKey;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.policy.partition.Partition;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the partition that a caller names. A P_Key wins over a name, so no partition can take another's by its name. */
public final class PartitionNames {
    private static final Pattern KEY = Pattern.compile("0[xX]\\p{XDigit}*");
    private static final Pattern BARE_KEY = Pattern.compile("\\d\\p{XDigit}*|");
    private static final int CANDIDATES_SHOWN = 16;

    private PartitionNames() {}

    static boolean isKey(String text) {
        return KEY.matcher(text.strip()).matches();
    }

    /**
     * The low 15 bits of a P_Key, whose partition need not exist, or of the one partition with this name in any case.
     */
    public static PKey key(Subnet subnet, String field, String text) {
        String name = text.strip();
        if (isKey(name)) {
            return Fields.pKey(field, name).limited();
        }
        List<PKey> named = subnet.partitions().knownPolicy().partitions().values().stream()
                .filter(partition -> !name.isEmpty() && partition.name().equalsIgnoreCase(name))
                .map(Partition::key)
                .toList();
        if (named.size() > 1) {
            throw Errors.ambiguous(
                    field,
                    named.size() + " partitions are called '" + name + "'; name one by its P_Key: "
                            + named.stream()
                                    .limit(CANDIDATES_SHOWN)
                                    .map(PKey::toString)
                                    .collect(joining(", ")),
                    named.stream().map(PKey::toString).toList());
        }
        if (named.isEmpty()) {
            throw BARE_KEY.matcher(name).matches()
                    ? Errors.invalid(field, "must be a partition's name, or a P_Key with 0x, not '" + text + "'")
                    : Errors.notFound(field, "no partition is called '" + name + "'; a P_Key begins with 0x");
        }
        return named.get(0);
    }
}
