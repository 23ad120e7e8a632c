package dev.heddle.policy.partition;

import dev.heddle.policy.groups.GroupParameters;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes partitions as a partitions.conf that OpenSM reads, one member to a line. */
public final class PartitionFileWriter {
    private PartitionFileWriter() {}

    public static String write(PartitionPolicy policy) {
        StringBuilder text = new StringBuilder("# Partitions, written by Heddle\n");
        policy.partitions().values().forEach(partition -> append(partition, text));
        return text.toString();
    }

    public static String write(Partition partition) {
        StringBuilder text = new StringBuilder();
        append(partition, text);
        return text.toString();
    }

    /** {@code indx0} is a flag of a definition, so the members that have it get a second one. */
    private static void append(Partition partition, StringBuilder text) {
        String identity = partition.name() + "=" + partition.key();
        if (partition.exclusive()) {
            text.append("\n" + PartitionFileParser.EXCLUSIVE + partition.key());
        }
        text.append("\n" + identity + flags(partition) + " :");
        partition
                .otherGroups()
                .forEach((mgid, group) -> text.append("\n    mgid=" + mgid
                        + GroupFlags.spell(group, Partition.isIpGroup(mgid) ? GroupParameters.IPOIB_Q_KEY : 0)
                        + ",scope=" + Partition.scopeOf(mgid)));
        text.append(members(partition, false));
        if (partition.members().stream().anyMatch(Member::index0)) {
            text.append(identity + ",indx0" + flags(partition) + " :").append(members(partition, true));
        }
    }

    private static String flags(Partition partition) {
        String scopes = partition.ipoibScopes().equals(Set.of(Partition.LINK_LOCAL))
                ? ""
                : partition.ipoibScopes().stream()
                        .map(scope -> ",scope=" + scope)
                        .collect(Collectors.joining());
        return (partition.hasIpoib() ? ",ipoib" : "")
                + GroupFlags.spell(partition.parameters(), GroupParameters.IPOIB_Q_KEY)
                + scopes;
    }

    private static String members(Partition partition, boolean index0) {
        List<String> lines = partition.members().stream()
                .filter(member -> member.index0() == index0)
                .map(member ->
                        "\n    " + member.ports() + "=" + member.access().name().toLowerCase(Locale.ROOT))
                .toList();
        // OpenSM refuses a semicolon on a line of its own, and then opens the fabric to all.
        return String.join(",", lines) + " ;\n";
    }
}
