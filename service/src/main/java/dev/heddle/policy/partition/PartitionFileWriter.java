package dev.heddle.policy.partition;

import dev.heddle.ib.Gid;
import dev.heddle.policy.groups.GroupParameters;
import java.util.Comparator;
import java.util.List;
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
        // A group adds the scopes of its rule to its own.
        boolean groupsApart = !scopes(partition).isEmpty();
        text.append("\n" + identity + flags(partition) + " :" + (groupsApart ? "" : groups(partition)))
                .append(members(partition, false));
        if (groupsApart && !partition.otherGroups().isEmpty()) {
            text.append(identity + GroupFlags.spell(partition.parameters(), GroupParameters.IPOIB_Q_KEY) + " :")
                    .append(groups(partition) + " ;\n");
        }
        if (partition.members().stream().anyMatch(Member::index0)) {
            text.append(identity + ",indx0" + flags(partition) + " :").append(members(partition, true));
        }
    }

    static String flags(Partition partition) {
        return (partition.hasIpoib() ? ",ipoib" : "")
                + GroupFlags.spell(partition.parameters(), GroupParameters.IPOIB_Q_KEY)
                + scopes(partition);
    }

    private static String scopes(Partition partition) {
        return partition.ipoibScopes().equals(Set.of(Partition.LINK_LOCAL))
                ? ""
                : partition.ipoibScopes().stream()
                        .map(scope -> ",scope=" + scope)
                        .collect(Collectors.joining());
    }

    /** Each states where it differs from its rule. OpenSM makes an IP group only after the broadcast group of its scope. */
    private static String groups(Partition partition) {
        GroupParameters rule = partition.parameters();
        return partition.otherGroups().entrySet().stream()
                .sorted(Comparator.comparing(group -> !Partition.withScope(group.getKey(), Partition.LINK_LOCAL)
                        .equals(Gid.ipoibBroadcast(partition.key()))))
                .map(group -> {
                    Gid mgid = group.getKey();
                    int qKey =
                            rule.qKey() != GroupParameters.IPOIB_Q_KEY || Partition.isIpGroup(mgid) ? rule.qKey() : 0;
                    return "\n    mgid=" + mgid + GroupFlags.spell(group.getValue(), qKey, rule.sl(), rule.flowLabel())
                            + ",scope=" + Partition.scopeOf(mgid);
                })
                .collect(Collectors.joining());
    }

    private static String members(Partition partition, boolean index0) {
        List<String> lines = partition.members().stream()
                .filter(member -> member.index0() == index0)
                .map(member -> "\n    " + member.ports() + "=" + member.access().word())
                .toList();
        // OpenSM refuses a semicolon on a line of its own, and then opens the fabric to all.
        return String.join(",", lines) + " ;\n";
    }
}
