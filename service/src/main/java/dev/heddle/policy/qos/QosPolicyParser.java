package dev.heddle.policy.qos;

import static dev.heddle.policy.qos.QosEntries.ANY_NUMBER;

import dev.heddle.format.KeywordLine;
import dev.heddle.format.KeywordSections;
import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.qos.PortGroup.PortName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one {@code qos-policy.conf}. Sections may come in any order, so rules find their names at the end. */
final class QosPolicyParser {
    /** Of rules, of levels and of groups. A query may be held against every rule. */
    static final int MAX_OF_A_KIND = 1_024;

    private static final int MAX_KEY_RANGES_OF_A_LEVEL = 256;
    private static final int MAX_SL = SlToVlMap.SERVICE_LEVELS - 1;
    private static final int MAX_PACKET_LIFE = 63;
    private static final int MAX_PATH_BITS = 127;
    private static final int MAX_TCP_PORT = 0xFFFF;
    private static final int MAX_BYTE = 0xFF;
    private static final Pattern PORT_NAME = Pattern.compile("(.+)/[pP](\\w+)");
    private static final Pattern ULP = Pattern.compile("([a-z]++)(?:\\s*+,\\s*+([a-z-]++))?\\s*+(.*)", Pattern.DOTALL);
    private static final Set<String> SECTIONS =
            Set.of("port-groups", "qos-setup", "qos-levels", "qos-match-rules", "qos-ulps");

    private final Place whole;
    private final KeywordSections file;
    private final Map<String, PortGroup> groups = new LinkedHashMap<>();
    private final Map<String, QosLevel> levels = new LinkedHashMap<>();
    private final List<QosEntries> rules = new ArrayList<>();
    private final List<UlpRule> ulps = new ArrayList<>();
    private @Nullable KeywordLine ulpDefault;

    QosPolicyParser(Lines lines) {
        whole = lines.whole();
        file = new KeywordSections(lines);
    }

    QosPolicyFile parse() {
        file.readAll(this::section);
        QosRules policy = new QosRules(
                List.copyOf(groups.values()), List.copyOf(levels.values()), matchRules(), ulps, defaultOfUlps());
        if (!policy.equals(QosRules.NONE) && policy.defaultLevel().isEmpty()) {
            throw whole.error("there is no default: add a qos-level named DEFAULT, or 'default : 0' to qos-ulps");
        }
        // What is stored is the written form, which must be short enough to be read back.
        if (QosPolicyWriter.write(policy).length() > KeywordLine.MAX_FILE_LENGTH) {
            throw whole.error("written out in full, it is longer than " + KeywordLine.MAX_FILE_LENGTH + " characters");
        }
        return new QosPolicyFile(policy, file.warnings());
    }

    private void section(KeywordLine start) {
        switch (start.text().toLowerCase(Locale.ROOT)) {
            case "port-groups" -> file.readEach(start, "port-group", this::group);
            case "qos-levels" -> file.readEach(start, "qos-level", this::level);
            case "qos-match-rules" -> file.readEach(start, "qos-match-rule", this::rule);
            case "qos-ulps" -> file.read(start, line -> ulp(line, start));
            case "qos-setup" -> setup(start);
            default ->
                throw start.error("expected port-groups, qos-setup, qos-levels, qos-match-rules or qos-ulps, not "
                        + Place.quote(start.text()));
        }
    }

    private void setup(KeywordLine start) {
        List<KeywordLine> ignored = new ArrayList<>();
        file.read(start, line -> {
            if (SECTIONS.contains(line.keyword())) {
                throw line.error("expected end-qos-setup before " + line.keyword());
            }
            ignored.add(line);
        });
        if (!ignored.isEmpty()) {
            file.warn(start, "qos-setup has no effect, as in OpenSM: the qos settings give SL2VL and arbitration");
        }
    }

    private void group(KeywordLine start) {
        QosEntries entries =
                new QosEntries(file, start, "name", "use", "port-guid", "port-name", "partition", "pkey", "node-type");
        PortGroup group = new PortGroup(
                entries.name("name"),
                entries.use(),
                entries.numbers("port-guid", ANY_NUMBER),
                each(entries, "port-name", this::portName),
                each(entries, "partition", KeywordLine::name),
                entries.pKeys(),
                each(entries, "node-type", QosPolicyParser::kind));
        define(groups, group.name(), group, start);
    }

    private PortName portName(KeywordLine line, String item) {
        Matcher parts = PORT_NAME.matcher(line.name(item));
        int number = parts.matches() ? (int) line.number(parts.group(2), "the port", Node.MAX_PORTS) : 0;
        if (number == 0) {
            throw line.error("expected a node's description and a port from 1, as in \"gpu01 mlx5_0/P1\", not "
                    + Place.quote(item));
        }
        if (item.contains(" ") && !item.startsWith("\"")) {
            file.warn(
                    line,
                    Place.quote(item) + " names that port here. OpenSM drops the blank and so finds none,"
                            + " unless the name is in double quotes");
        }
        return new PortName(parts.group(1).strip(), number);
    }

    private static PortGroup.Kind kind(KeywordLine line, String item) {
        return Arrays.stream(PortGroup.Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(item))
                .findFirst()
                .orElseThrow(() -> line.error("expected CA, SWITCH, ROUTER, SELF or ALL, not " + Place.quote(item)));
    }

    private void level(KeywordLine start) {
        QosEntries entries = new QosEntries(
                file, start, "name", "use", "sl", "mtu-limit", "rate-limit", "packet-life", "path-bits", "pkey");
        if (!entries.numbers("path-bits", MAX_PATH_BITS).isEmpty()) {
            file.warn(entries.all("path-bits").get(0), "path-bits has no effect, as in OpenSM");
        }
        QosLevel level = new QosLevel(
                entries.name("name"),
                entries.use(),
                number(entries.required("sl"), "the SL", MAX_SL),
                new PathLimits(
                        entries.optional("mtu-limit").flatMap(this::mtu).orElse(null),
                        entries.optional("rate-limit").map(this::rate).orElse(null)),
                entries.optional("packet-life").stream()
                        .mapToInt(line -> number(line, "packet-life", MAX_PACKET_LIFE))
                        .findFirst(),
                entries.pKeys());
        if (level.pKeys().spans().size() > MAX_KEY_RANGES_OF_A_LEVEL) {
            throw start.error("a level has at most " + MAX_KEY_RANGES_OF_A_LEVEL + " P_Keys or ranges of them");
        }
        define(levels, level.name(), level, start);
    }

    private Optional<Mtu> mtu(KeywordLine line) {
        int code = number(line, "mtu-limit", Integer.MAX_VALUE);
        if (code == 0 || code > MAX_BYTE) {
            throw line.error("mtu-limit is a code, from 1 for 256 bytes to 5 for 4,096, not " + code);
        }
        if (Mtu.ofCode(code).isEmpty()) {
            file.warn(line, "mtu-limit " + code + " limits nothing: the highest code is 5, for 4,096 bytes");
        }
        return Mtu.ofCode(code);
    }

    private Rate rate(KeywordLine line) {
        int code = number(line, "rate-limit", Integer.MAX_VALUE);
        return Rate.ofCode(code)
                .orElseThrow(() ->
                        line.error("rate-limit is a code, such as 3 for 10 Gb/s or 16 for 100, and none is " + code));
    }

    private void rule(KeywordLine start) {
        requireRoomForRule(start);
        rules.add(new QosEntries(
                file, start, "use", "source", "destination", "service-id", "qos-class", "pkey", "qos-level-name"));
    }

    private List<MatchRule> matchRules() {
        List<MatchRule> all = new ArrayList<>();
        for (QosEntries entries : rules) {
            BiFunction<KeywordLine, String, String> group = (line, item) ->
                    find(groups, "port-group", line, line.name(item)).name();
            MatchRule rule = new MatchRule(
                    entries.use(),
                    List.copyOf(each(entries, "source", group)),
                    List.copyOf(each(entries, "destination", group)),
                    entries.numbers("service-id", ANY_NUMBER),
                    entries.numbers("qos-class", PathDemand.MAX_QOS_CLASS),
                    entries.pKeys(),
                    find(levels, "qos-level", entries.required("qos-level-name"), entries.name("qos-level-name")));
            all.add(rule);
            if (rule.fitsAll() && all.size() < rules.size() + ulps.size()) {
                file.warn(entries.start(), "the rule fits every query, so no later rule or line of qos-ulps applies");
            }
        }
        return all;
    }

    private void ulp(KeywordLine line, KeywordLine start) {
        if (line.keyword().equals("default")) {
            number(line, "the SL", MAX_SL);
            if (ulpDefault != null) {
                file.warn(ulpDefault, "this default has no effect, since a later one follows");
            }
            ulpDefault = line;
            return;
        }
        Matcher parts = ULP.matcher(line.keyword());
        String words = !parts.matches() ? "" : parts.group(1) + (parts.group(2) == null ? "" : ", " + parts.group(2));
        UlpRule.Form form = Arrays.stream(UlpRule.Form.values())
                .filter(known -> known.words.equals(words)
                        && (known.takes == UlpRule.Values.NONE)
                                == parts.group(3).isEmpty())
                .findFirst()
                .orElseThrow(() -> KeywordSections.unexpected(
                        line, start, "a line such as 'default : 0', 'iser : 1', 'any, service-id 0x6234 : 2'"));
        String list = parts.group(3);
        List<NumberRanges.Span> values =
                switch (form.takes) {
                    case NONE -> List.of();
                    case PORTS -> QosEntries.spans(file, line, list, "a port", MAX_TCP_PORT);
                    case P_KEYS -> QosEntries.keySpans(file, line, list);
                    case SERVICE_IDS -> QosEntries.spans(file, line, list, "a service ID", ANY_NUMBER);
                    case GUIDS -> QosEntries.spans(file, line, list, "a GUID", ANY_NUMBER);
                };
        if (form == UlpRule.Form.BOTH_ENDS) {
            file.warn(line, "as in OpenSM, this fits only paths of which both ends are in the list");
        }
        requireRoomForRule(line);
        ulps.add(new UlpRule(form, new NumberRanges(values), number(line, "the SL", MAX_SL)));
    }

    private OptionalInt defaultOfUlps() {
        if (ulpDefault == null) {
            return OptionalInt.empty();
        }
        if (levels.containsKey(key(QosLevel.DEFAULT))) {
            file.warn(ulpDefault, "this default has no effect, since a qos-level is named DEFAULT");
        }
        return OptionalInt.of((int) ulpDefault.number(ulpDefault.value(), "the SL", MAX_SL));
    }

    private void requireRoomForRule(KeywordLine line) {
        if (rules.size() + ulps.size() >= MAX_OF_A_KIND) {
            throw line.error("a policy has at most " + MAX_OF_A_KIND + " rules");
        }
    }

    private int number(KeywordLine line, String what, int most) {
        return (int) QosEntries.number(file, line, line.value(), what, most);
    }

    private static <T> Set<T> each(QosEntries entries, String keyword, BiFunction<KeywordLine, String, T> reader) {
        Set<T> values = new LinkedHashSet<>();
        entries.all(keyword).forEach(line -> line.items().forEach(item -> values.add(reader.apply(line, item))));
        return values;
    }

    private <T> void define(Map<String, T> known, String name, T value, KeywordLine start) {
        if (known.putIfAbsent(key(name), value) != null) {
            file.warn(start, "an earlier " + start.keyword() + " is named " + Place.quote(name) + ", and that counts");
        }
        if (known.size() > MAX_OF_A_KIND) {
            throw start.error("a policy has at most " + MAX_OF_A_KIND + " " + start.keyword() + "s");
        }
    }

    private static <T> T find(Map<String, T> known, String kind, KeywordLine line, String name) {
        T found = known.get(key(name));
        if (found == null) {
            throw line.error("no " + kind + " of this file is named " + Place.quote(name));
        }
        return found;
    }

    /** OpenSM tells names apart neither by case nor by blanks. */
    private static String key(String name) {
        return name.replace(" ", "").toLowerCase(Locale.ROOT);
    }
}
