package dev.heddle.policy.portgroup;

import dev.heddle.format.FormatException;
import dev.heddle.format.GuidFiles;
import dev.heddle.format.Lines;
import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.qos.NumberRanges;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The groups of a {@code pgrp_policy_file}, and the predefined ones. Their names are the same in any case. */
public final class PortGroups {
    static final Map<String, List<GroupRule>> PREDEFINED = Map.of(
            "all", byType(NodeType.values()),
            "all_switches", byType(NodeType.SWITCH),
            "all_cas", byType(NodeType.ADAPTER),
            "all_routers", byType(NodeType.ROUTER));

    /** For a subnet without such a file. */
    public static final PortGroups NONE = new PortGroups(PREDEFINED);

    /**
     * A list of roots, compute nodes or I/O nodes.
     *
     * @param guids with those of the groups that are nothing but a list of GUIDs
     * @param groups the others, whose members only a fabric can tell
     */
    public record Listing(List<Guid> guids, List<String> groups) {
        public static final Listing EMPTY = new Listing(List.of(), List.of());
    }

    /** By name in lower case. Each group that a rule names is among them, and none is made from itself. */
    private final Map<String, List<GroupRule>> rules;

    PortGroups(Map<String, List<GroupRule>> rules) {
        this.rules = Map.copyOf(rules);
    }

    /** @throws FormatException with the line at fault */
    public static PortGroups read(Path file, Consumer<String> warnings) {
        return Lines.read(file, lines -> new PortGroupParser(lines).parse(warnings));
    }

    private static List<GroupRule> byType(NodeType... types) {
        return List.of(new GroupRule.ByType(Set.of(types)));
    }

    static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** As {@link GuidFiles#readList(Path, Consumer)}, for a file in which a line may name one of these groups. */
    public Listing readList(Path file, Consumer<String> warnings) {
        Set<String> named = new LinkedHashSet<>();
        Set<Guid> guids = new LinkedHashSet<>(GuidFiles.readList(file, warnings, line -> {
            boolean isGroup = rules.containsKey(key(line));
            if (isGroup) {
                named.add(key(line));
            }
            return isGroup;
        }));
        List<String> open = new ArrayList<>();
        for (String name : named) {
            List<Guid> listed = rulesOf(name).stream()
                    .flatMap(rule -> singleGuid(rule).stream())
                    .toList();
            if (listed.size() == rulesOf(name).size()) {
                guids.addAll(listed);
            } else {
                open.add(name);
            }
        }
        return new Listing(List.copyOf(guids), List.copyOf(open));
    }

    private static List<Guid> singleGuid(GroupRule rule) {
        if (rule instanceof GroupRule.ByGuid byGuid && byGuid.ports().isEmpty()) {
            NumberRanges.Span span = byGuid.guids().spans().get(0);
            return span.first() == span.last() ? List.of(new Guid(span.first())) : List.of();
        }
        return List.of();
    }

    /** The GUIDs of the end ports that are in any of these groups, in ascending order. */
    public List<Guid> membersOf(List<String> groups, Topology topology) {
        Map<String, Set<Guid>> known = new HashMap<>();
        return groups.stream()
                .flatMap(name -> members(name, topology, known).stream())
                .distinct()
                .sorted()
                .toList();
    }

    private Set<Guid> members(String name, Topology topology, Map<String, Set<Guid>> known) {
        Set<Guid> members = known.get(name);
        if (members == null) {
            List<Predicate<EndPort>> tests = new ArrayList<>();
            for (GroupRule rule : rulesOf(name)) {
                tests.add(rule.test(other -> members(other, topology, known)));
            }
            members = topology.endPorts().stream()
                    .filter(port -> tests.stream().anyMatch(test -> test.test(port)))
                    .map(EndPort::guid)
                    .collect(Collectors.toSet());
            known.put(name, members);
        }
        return members;
    }

    private List<GroupRule> rulesOf(String name) {
        return rules.getOrDefault(name, List.of());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PortGroups groups && rules.equals(groups.rules);
    }

    @Override
    public int hashCode() {
        return rules.hashCode();
    }
}
