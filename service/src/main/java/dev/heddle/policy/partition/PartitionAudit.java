package dev.heddle.policy.partition;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.heddle.format.export.HostList;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.Subject;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says how two policies differ. It goes by the difference alone, so a change reads the same by every route. */
record PartitionAudit(SeenPorts seen, AuditNames names) {
    private static final int PARTITIONS_SHOWN = 16;
    private static final int GUIDS_SHOWN = 2;
    private static final int MAX_LIST_LENGTH = 1000;

    private record Setting(String name, Function<Partition, Object> value) {}

    private static final List<Setting> SETTINGS = List.of(
            new Setting("name", partition -> "'" + partition.name() + "'"),
            new Setting("exclusive", Partition::exclusive),
            new Setting("IPoIB", Partition::hasIpoib),
            new Setting("MTU", partition -> partition.parameters().mtu().bytes()),
            new Setting("rate", partition -> partition.parameters().rate()),
            new Setting("SL", Partition::serviceLevel),
            new Setting(
                    "Q_Key",
                    partition ->
                            "0x" + Integer.toHexString(partition.parameters().qKey())),
            new Setting("traffic class", partition -> partition.parameters().trafficClass()),
            new Setting("flow label", partition -> partition.parameters().flowLabel()),
            new Setting(
                    "MTU limit",
                    partition -> Optional.ofNullable(partition.limits().mtu())
                            .<Object>map(Mtu::bytes)
                            .orElse("none")),
            new Setting(
                    "rate limit",
                    partition -> Objects.toString(partition.limits().rate(), "none")));

    /** One partition before and after. One that does not exist counts as empty. */
    private record Edit(Partition old, Partition now, boolean created, boolean deleted) {
        static Edit of(PKey key, PartitionPolicy before, PartitionPolicy after) {
            Optional<Partition> old = before.find(key);
            Optional<Partition> now = after.find(key);
            Partition empty = Partition.of(key, now.or(() -> old).orElseThrow().name());
            return new Edit(old.orElse(empty), now.orElse(empty), old.isEmpty(), now.isEmpty());
        }

        List<Member> gained() {
            return only(now, old);
        }

        List<Member> lost() {
            return only(old, now);
        }

        /** Those that stay in another way, as they are now. */
        List<Member> altered() {
            return now.members().notIn(old.members()).stream()
                    .filter(member -> old.members()
                            .find(member.ports())
                            .filter(was -> !way(was).equals(way(member)))
                            .isPresent())
                    .toList();
        }

        private static List<Member> only(Partition one, Partition other) {
            return one.members().notIn(other.members()).stream()
                    .filter(member -> other.members().find(member.ports()).isEmpty())
                    .toList();
        }
    }

    AuditEntry of(PartitionPolicy before, PartitionPolicy after) {
        Set<PKey> keys = new TreeSet<>(
                Sets.union(before.partitions().keySet(), after.partitions().keySet()));
        keys.removeIf(key -> before.stored(key).equals(after.stored(key)));
        List<Edit> edits = keys.stream().map(key -> Edit.of(key, before, after)).toList();
        Set<Guid> ports = new LinkedHashSet<>();
        edits.forEach(edit -> Stream.of(edit.lost(), edit.gained(), edit.altered())
                .forEach(members -> ports.addAll(guidsOf(members))));
        String text = edits.size() == 2
                ? move(edits.get(0), edits.get(1))
                        .or(() -> move(edits.get(1), edits.get(0)))
                        .orElseGet(() -> describe(edits))
                : describe(edits);
        return new AuditEntry(text, names.endPorts(ports).in(keys));
    }

    static AuditEntry confirmation(Set<PKey> keys) {
        String listed = keys.stream().sorted().map(PKey::toString).collect(joining(", "));
        return new AuditEntry(
                "another manager's keys may be overwritten for partitions: "
                        + (keys.isEmpty() ? "none" : Ascii.truncate(listed, MAX_LIST_LENGTH, "...")),
                Subject.NONE.in(keys));
    }

    private Optional<String> move(Edit from, Edit to) {
        List<Member> moved = from.lost();
        boolean isMove = !moved.isEmpty()
                && moved.equals(to.gained())
                && Stream.of(from, to)
                        .allMatch(edit ->
                                !edit.created && !edit.deleted && clauses(edit).size() == 1);
        return isMove
                ? Optional.of(listed(moved) + " moved from partition " + from.now.title() + " to " + to.now.title())
                : Optional.empty();
    }

    private String describe(List<Edit> edits) {
        int more = edits.size() - PARTITIONS_SHOWN;
        return edits.isEmpty()
                ? "no partition changed"
                : edits.stream().limit(PARTITIONS_SHOWN).map(this::describe).collect(joining(". "))
                        + (more > 0 ? ". " + Counted.of(more, "more partition") + " changed" : "");
    }

    private String describe(Edit edit) {
        List<String> clauses = clauses(edit);
        String verb =
                edit.created ? " created" : edit.deleted ? " deleted" : clauses.isEmpty() ? " stored as it was" : "";
        return "partition " + edit.now.title() + verb + (clauses.isEmpty() ? "" : ": " + String.join("; ", clauses));
    }

    private List<String> clauses(Edit edit) {
        List<String> clauses = new ArrayList<>();
        for (Setting setting : SETTINGS) {
            Object old = setting.value.apply(edit.old);
            Object now = setting.value.apply(edit.now);
            if (!old.equals(now)) {
                clauses.add(setting.name
                        + (edit.created ? " " + now : edit.deleted ? " was " + old : " from " + old + " to " + now));
            }
        }
        if (!furtherGroups(edit.old).equals(furtherGroups(edit.now))) {
            clauses.add("further groups from " + furtherGroups(edit.old) + " to " + furtherGroups(edit.now));
        }
        byWay(edit.gained(), PartitionAudit::way)
                .forEach((way, members) -> clauses.add("gained " + listed(members) + " as " + way));
        byWay(edit.lost(), PartitionAudit::way)
                .forEach((way, members) -> clauses.add("lost " + listed(members) + ", which was " + way));
        byWay(
                        edit.altered(),
                        member -> way(edit.old.members().find(member.ports()).orElseThrow()) + " to " + way(member))
                .forEach((ways, members) -> clauses.add(listed(members) + " from " + ways));
        return clauses;
    }

    /** All but the usual broadcast group, as partitions.conf spells them. */
    private static String furtherGroups(Partition partition) {
        String groups = partition.groups().entrySet().stream()
                .filter(group -> !group.getKey().equals(Gid.ipoibBroadcast(partition.key())))
                .map(group -> group.getKey() + GroupFlags.spell(group.getValue(), GroupParameters.IPOIB_Q_KEY))
                .collect(joining(" "));
        return groups.isEmpty() ? "none" : Ascii.truncate(groups, MAX_LIST_LENGTH, "...");
    }

    private static Map<String, List<Member>> byWay(List<Member> members, Function<Member, String> way) {
        return members.stream().collect(groupingBy(way, TreeMap::new, Collectors.toList()));
    }

    private static String way(Member member) {
        return member.access().name().toLowerCase(Locale.ROOT) + (member.index0() ? " at index 0" : "");
    }

    /** Keywords, hosts as Slurm lists them, and then which ports or how many, as a host may be there only in part. */
    private String listed(List<Member> members) {
        List<String> words = new ArrayList<>();
        Set<String> hosts = new TreeSet<>();
        List<Guid> nameless = new ArrayList<>();
        for (Member member : members) {
            if (member.ports() instanceof PortSelector.Port port) {
                seen.hostsOf(member).findFirst().ifPresentOrElse(hosts::add, () -> nameless.add(port.guid()));
            } else {
                words.add(member.ports().toString());
            }
        }
        if (!hosts.isEmpty()) {
            words.add(HostList.of(hosts));
        }
        if (!nameless.isEmpty()) {
            words.add(names.hosts(nameless));
        }
        List<Guid> guids = guidsOf(members);
        String ports = guids.size() > GUIDS_SHOWN
                ? Counted.of(guids.size(), "port")
                : guids.stream().map(Guid::toString).collect(joining(", "));
        return Ascii.truncate(String.join(",", words), MAX_LIST_LENGTH, "...")
                + (hosts.isEmpty() && guids.size() <= GUIDS_SHOWN ? "" : " (" + ports + ")");
    }

    private static List<Guid> guidsOf(Collection<Member> members) {
        return members.stream()
                .flatMap(member ->
                        member.ports() instanceof PortSelector.Port port ? Stream.of(port.guid()) : Stream.empty())
                .toList();
    }
}
