package dev.heddle.policy.partition;

import com.google.common.base.Preconditions;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.policy.groups.GroupParameters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A partition without its members, as the store keeps it. It looks like a rule of partitions.conf, but each line states
 * its flags in full and is taken literally, so that no rule of OpenSM's can change a stored partition.
 */
public final class StoredDefinition {
    private static final Set<String> FLAGS =
            Set.of("ipoib", "mtu", "rate", "sl", "scope", "Q_Key", "TClass", "FlowLabel");

    private StoredDefinition() {}

    public static String write(Partition partition) {
        StringBuilder text = new StringBuilder(
                "\n" + partition.name() + "=" + partition.key() + PartitionFileWriter.flags(partition) + " :");
        partition
                .otherGroups()
                .forEach((mgid, group) -> text.append("\n    mgid=" + mgid + GroupFlags.spell(group, usualQKey(mgid))
                        + ",scope=" + Partition.scopeOf(mgid)));
        return text + " ;\n";
    }

    /** @throws IllegalArgumentException if {@link #write} cannot have written it */
    public static Partition read(String text) {
        List<String> parts = Splitter.onPattern("[:;]").limit(2).trimResults().splitToList(text);
        Preconditions.checkArgument(parts.size() == 2 && parts.get(1).endsWith(";"), "not a whole rule");
        List<String> header = items(parts.get(0));
        List<String> identity = Splitter.on('=').splitToList(header.get(0));
        Preconditions.checkArgument(identity.size() == 2, "no name and P_Key");
        PKey key = new PKey(Integer.decode(identity.get(1).strip()));
        ListMultimap<String, Integer> flags = flags(header);
        Set<Integer> scopes = !flags.containsKey("ipoib")
                ? Set.of()
                : flags.containsKey("scope") ? Set.copyOf(flags.get("scope")) : Set.of(Partition.LINK_LOCAL);
        Map<Gid, GroupParameters> others = new HashMap<>();
        String body = parts.get(1).substring(0, parts.get(1).length() - 1);
        for (String line : Splitter.on("mgid=").trimResults().omitEmptyStrings().split(body)) {
            List<String> items = items(line);
            Gid mgid = Gid.parse(items.get(0));
            others.put(mgid, parameters(key, flags(items), usualQKey(mgid), Partition.scopeOf(mgid)));
        }
        GroupParameters parameters = parameters(key, flags, GroupParameters.IPOIB_Q_KEY, Partition.LINK_LOCAL);
        return new Partition(key, identity.get(0), Members.NONE, parameters, scopes, others, PathLimits.NONE, false, 0);
    }

    private static List<String> items(String line) {
        return Splitter.on(',').trimResults().splitToList(line);
    }

    /** Those that follow a line's first item. */
    private static ListMultimap<String, Integer> flags(List<String> items) {
        ListMultimap<String, Integer> flags = ArrayListMultimap.create();
        for (String item : Iterables.skip(items, 1)) {
            List<String> flag = Splitter.on('=').limit(2).splitToList(item);
            Preconditions.checkArgument(FLAGS.contains(flag.get(0)), "unknown flag");
            flags.put(
                    flag.get(0), flag.size() == 1 ? 0 : Long.decode(flag.get(1)).intValue());
        }
        return flags;
    }

    private static GroupParameters parameters(PKey key, ListMultimap<String, Integer> flags, int usualQKey, int scope) {
        Map<String, Integer> values =
                flags.entries().stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (a, b) -> b));
        GroupParameters usual = GroupParameters.DEFAULT;
        return new GroupParameters(
                key.full(),
                values.getOrDefault("Q_Key", usualQKey),
                Mtu.ofCode(values.getOrDefault("mtu", usual.mtu().code()))
                        .orElseThrow(() -> new IllegalArgumentException("unknown MTU")),
                Rate.ofCode(values.getOrDefault("rate", usual.rate().code()))
                        .orElseThrow(() -> new IllegalArgumentException("unknown rate")),
                values.getOrDefault("sl", 0),
                values.getOrDefault("TClass", 0),
                values.getOrDefault("FlowLabel", 0),
                Partition.hopLimitOf(scope),
                GroupParameters.DEFAULT_PACKET_LIFE);
    }

    private static int usualQKey(Gid mgid) {
        return Partition.isIpGroup(mgid) ? GroupParameters.IPOIB_Q_KEY : 0;
    }
}
