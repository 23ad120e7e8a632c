package dev.heddle.policy.portgroup;

import dev.heddle.format.KeywordLine;
import dev.heddle.format.KeywordSections;
import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.qos.NumberRanges;
import dev.heddle.policy.qos.NumberRanges.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Reads NVIDIA's port groups file, or the groups of a {@code qos-policy.conf}, whose other sections it passes over. */
final class PortGroupParser {
    private static final int MAX_GROUPS = 256;
    private static final long ANY_NUMBER = -1;
    private static final Set<String> QOS_SECTIONS = Set.of("qos-setup", "qos-levels", "qos-match-rules", "qos-ulps");
    private static final Map<String, String> GROUP_OF_TYPE =
            Map.of("all", "all", "ca", "all_cas", "switch", "all_switches", "router", "all_routers");
    private static final Pattern WITH_PORT = Pattern.compile("(.+):(\\d{1,3})");
    private static final Pattern PORT_NAME = Pattern.compile("(.+)/[pP](\\d{1,3})");
    private static final Pattern POSIX_CLASS = Pattern.compile("\\[:([a-z])([a-z]+):]");

    private final KeywordSections file;
    private final Map<String, List<GroupRule>> groups = new HashMap<>(PortGroups.PREDEFINED);
    private final Map<String, KeywordLine> starts = new LinkedHashMap<>();

    PortGroupParser(Lines lines) {
        file = new KeywordSections(lines);
    }

    PortGroups parse(Consumer<String> warnings) {
        file.readAll(line -> {
            if (line.is("port-group")) {
                group(line);
            } else if (line.is("port-groups")) {
                file.readEach(line, "port-group", this::group);
            } else if (QOS_SECTIONS.contains(line.keyword())) {
                file.read(line, ignored -> {});
            } else {
                throw line.error("expected port-group, not " + Place.quote(line.text()));
            }
        });
        Set<String> checked = new HashSet<>(PortGroups.PREDEFINED.keySet());
        starts.keySet().forEach(name -> checkParts(name, new HashSet<>(), checked));
        file.warnings().forEach(warnings);
        return new PortGroups(groups);
    }

    private void checkParts(String name, Set<String> within, Set<String> checked) {
        KeywordLine start = starts.get(name);
        if (start == null || checked.contains(name)) {
            return;
        }
        if (!within.add(name)) {
            throw start.error("the group " + Place.quote(name) + " is made from itself");
        }
        for (GroupRule rule : groups.getOrDefault(name, List.of())) {
            for (String part : rule.groups()) {
                if (!groups.containsKey(part)) {
                    throw start.error("the group is made from " + Place.quote(part) + ", which is not defined");
                }
                checkParts(part, within, checked);
            }
        }
        checked.add(name);
    }

    private void group(KeywordLine start) {
        List<String> names = new ArrayList<>();
        List<GroupRule> rules = new ArrayList<>();
        file.read(start, line -> {
            switch (line.keyword()) {
                case "name" -> names.add(groupName(line, line.value()));
                case "use" -> {}
                case "port-guid", "port-guid-range" -> line.items().forEach(item -> rules.add(byGuid(line, item)));
                case "port-name" -> line.items().forEach(item -> rules.add(byName(line, line.name(item))));
                case "port-regexp" -> rules.add(byRegex(line));
                case "union-rule" ->
                    line.items().forEach(item -> rules.add(new GroupRule.Including(groupName(line, item))));
                case "subtract-rule" -> rules.add(difference(line));
                case "node-type" -> line.items().forEach(item -> addType(line, item, rules));
                case "partition", "pkey" -> leaveOut(line, line.keyword());
                default ->
                    throw KeywordSections.unexpected(
                            line,
                            start,
                            "name:, use:, port-guid:, port-guid-range:, port-name:, port-regexp:, node-type:,"
                                    + " union-rule:, subtract-rule:");
            }
        });
        if (names.size() != 1) {
            throw start.error("a port-group has one 'name:'");
        }
        if (groups.putIfAbsent(names.get(0), List.copyOf(rules)) != null) {
            throw start.error("there is a group " + Place.quote(names.get(0)) + " already");
        }
        starts.put(names.get(0), start);
        if (starts.size() > MAX_GROUPS) {
            throw start.error("the file has more than " + MAX_GROUPS + " groups");
        }
    }

    private static String groupName(KeywordLine line, String item) {
        return PortGroups.key(line.name(item));
    }

    /** Reads {@code 0x283}, {@code 0x283-0x289} or {@code 0x289@2-5/7}. */
    private static GroupRule byGuid(KeywordLine line, String item) {
        String[] parts = item.split("[@/]", -1);
        List<Span> ports = new ArrayList<>();
        for (int i = 1; i < parts.length; i++) {
            ports.add(span(line, parts[i], "a port", Node.MAX_PORTS));
        }
        return new GroupRule.ByGuid(
                new NumberRanges(List.of(span(line, parts[0], "a GUID", ANY_NUMBER))), new NumberRanges(ports));
    }

    private static Span span(KeywordLine line, String text, String what, long most) {
        String[] ends = text.split("-", 2);
        return Span.between(
                line.number(ends[0].strip(), what, most), line.number(ends[ends.length - 1].strip(), what, most));
    }

    /** Reads {@code hostname=gpu01; port=2; hca_idx=1}, or a QoS policy's {@code gpu01 HCA-1/P2}. */
    private static GroupRule byName(KeywordLine line, String item) {
        Matcher described = PORT_NAME.matcher(item);
        if (described.matches()) {
            return new GroupRule.ByDescription(
                    "^" + Pattern.quote(described.group(1)) + "$", port(line, described.group(2)));
        }
        Map<String, String> fields = new HashMap<>();
        for (String field : item.replaceAll("\\s*=\\s*", "=").split("[;\\s]+", 0)) {
            String[] pair = field.split("=", 2);
            fields.put(pair[0].toLowerCase(Locale.ROOT), pair.length == 2 ? pair[1] : "");
        }
        String host = fields.getOrDefault("hostname", "");
        if (host.isEmpty() || !Set.of("hostname", "port", "hca_idx").containsAll(fields.keySet())) {
            throw line.error("expected hostname=NAME, with port=N and hca_idx=N if need be, not " + Place.quote(item));
        }
        String index = fields.get("hca_idx");
        String adapter = index == null ? "(\\s|$)" : " HCA-" + line.number(index, "hca_idx", Short.MAX_VALUE) + "$";
        String number = fields.get("port");
        return new GroupRule.ByDescription(
                "^" + Pattern.quote(host) + adapter, number == null ? NumberRanges.NONE : port(line, number));
    }

    private static GroupRule byRegex(KeywordLine line) {
        Matcher parts = WITH_PORT.matcher(line.name(line.value()));
        String posix = parts.matches() ? parts.group(1) : line.name(line.value());
        String regex = POSIX_CLASS
                .matcher(posix)
                .replaceAll(found -> Matcher.quoteReplacement(
                        ("\\p{" + found.group(1).toUpperCase(Locale.ROOT) + found.group(2) + "}")
                                .replace("Xdigit", "XDigit")));
        try {
            return new GroupRule.ByDescription(
                    Pattern.compile(regex).pattern(), parts.matches() ? port(line, parts.group(2)) : NumberRanges.NONE);
        } catch (PatternSyntaxException e) {
            throw line.error(Place.quote(posix) + " is no regular expression: " + e.getDescription());
        }
    }

    private static NumberRanges port(KeywordLine line, String text) {
        long number = line.number(text, "the port", Node.MAX_PORTS);
        return NumberRanges.of(number, number);
    }

    private static GroupRule difference(KeywordLine line) {
        List<String> items = line.items();
        if (items.size() != 2) {
            throw line.error("expected two groups, of which the second is taken from the first");
        }
        return new GroupRule.Subtracting(groupName(line, items.get(0)), groupName(line, items.get(1)));
    }

    private void addType(KeywordLine line, String item, List<GroupRule> rules) {
        String group = GROUP_OF_TYPE.get(PortGroups.key(item));
        if (group != null) {
            rules.add(new GroupRule.Including(group));
        } else if (item.equalsIgnoreCase("self")) {
            leaveOut(line, "SELF");
        } else {
            throw line.error("expected CA, SWITCH, ROUTER or ALL, not " + Place.quote(item));
        }
    }

    private void leaveOut(KeywordLine line, String what) {
        file.warn(
                line, what + " adds no port here, since routes depend neither on partitions nor on the master's place");
    }
}
