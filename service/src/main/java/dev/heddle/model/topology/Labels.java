package dev.heddle.model.topology;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.heddle.ib.Guid;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How nodes, ports and links are printed for people. Each label fits one thing alone, so a request can take it back. A
 * description that is shared, or that would read as an address, a list or a port, is quoted and followed by the GUID.
 */
public final class Labels {
    private static final Pattern MANAGED_SWITCH = Pattern.compile("MF\\d+;([^:]+):[^/]*(/.*)");
    private static final Pattern PLAIN = Pattern.compile("[\\w./:;#@()+-]+( [\\w./:;#@()+-]+)*");
    private static final Pattern OTHER_MEANING =
            Pattern.compile("(?i)[+-]?\\d+|0x.*|.*\\p{XDigit}{16}(-\\d+)?|.* port \\d+|port 0x.*|subnets/.*");
    private static final Pattern PORT_SUFFIX = Pattern.compile("\\[\\d+]$");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}'\\[\\],]");

    /** Worked out for the first label that is printed: a repair passes them on, and seldom prints one. */
    private final Supplier<Map<Guid, String>> byGuid;

    Labels(Iterable<Node> nodes) {
        byGuid = Suppliers.memoize(() -> labelsOf(nodes))::get;
    }

    private static Map<Guid, String> labelsOf(Iterable<Node> nodes) {
        Map<Guid, String> labels = new HashMap<>();
        Multiset<String> uses = HashMultiset.create();
        for (Node node : nodes) {
            Stream.of(node.description().strip(), shorten(node.description()))
                    .map(name -> key(PORT_SUFFIX.matcher(name).replaceFirst("")))
                    .distinct()
                    .forEach(uses::add);
        }
        for (Node node : nodes) {
            String name = shorten(node.description());
            boolean isClear = uses.count(key(name)) == 1
                    && PLAIN.matcher(name).matches()
                    && !OTHER_MEANING.matcher(name).matches();
            labels.put(node.guid(), isClear ? name : withGuid(name, node.guid()));
        }
        return labels;
    }

    /** Without what a managed switch adds: {@code MF0;core1:MCS8500/L02/U1} is {@code core1/L02}. */
    public static String shorten(String description) {
        String text = description.strip();
        Matcher managed = MANAGED_SWITCH.matcher(text);
        return managed.matches() ? managed.group(1) + managed.group(2).replaceFirst("/U1$", "") : text;
    }

    /** The name that all modules of a managed switch share; empty for any other description. */
    public static String chassis(String description) {
        Matcher managed = MANAGED_SWITCH.matcher(description.strip());
        return managed.matches() ? managed.group(1) : "";
    }

    /** Names are the same in either case. */
    public static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    /** The GUID itself for a node that is not known. */
    public String of(Guid node) {
        String label = byGuid.get().get(node);
        return label != null ? label : node.toString();
    }

    /** Port 0 stands for the whole node. */
    public String of(PortId port) {
        return port.number() == 0 ? of(port.node()) : of(port.node()) + "[" + port.number() + "]";
    }

    public String of(Link link) {
        return of(link.a()) + " - " + of(link.b());
    }

    /** For a name that does not tell its node from others. */
    public static String withGuid(String name, Guid guid) {
        return name.isEmpty()
                ? guid.toString()
                : "'" + UNPRINTABLE.matcher(name).replaceAll("?") + "' " + guid;
    }
}
