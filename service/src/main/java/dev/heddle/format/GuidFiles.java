package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * OpenSM's small files with a GUID at the start of each line. Their errors are {@link FormatException}s. Each warning is
 * one line that names the file, the line, the fault and what was made of it.
 */
public final class GuidFiles {
    private static final int MAX_HOP_WEIGHT = 255;
    private static final Pattern ANOTHER_GUID =
            Pattern.compile("(?:0x\\p{XDigit}{6,}|\\p{XDigit}{16})\\b", Pattern.CASE_INSENSITIVE);
    private static final Pattern NUMBER = Pattern.compile("0[xX]\\p{XDigit}{1,6}|0[0-7]{0,6}|[1-9]\\d{0,6}");

    /** In double quotes, in single ones, in a word processor's, or bare. */
    private static final Pattern NAME =
            Pattern.compile("(?:\"([^\"]*+)\"|'([^']*+)'|“([^”]*+)”|([^\"“#]++))\\s*+(?:#.*)?");

    /** A name whose closing quote is missing, or has text after it. */
    private static final Pattern LOOSE_NAME = Pattern.compile("\"([^\"#]++)");

    private GuidFiles() {}

    /** Roots, compute nodes, I/O nodes or a routing order: each GUID once, in the file's order. A remark may follow each. */
    public static List<Guid> readList(Path file, Consumer<String> warnings) {
        return readList(file, warnings, line -> false);
    }

    /** @param takenByCaller is offered each line first, without its comment */
    public static List<Guid> readList(Path file, Consumer<String> warnings, Predicate<String> takenByCaller) {
        Set<Guid> guids = new LinkedHashSet<>();
        GuidLines.read(file, warnings, takenByCaller, (line, guid, rest) -> {
            if (ANOTHER_GUID.matcher(rest).lookingAt()) {
                line.warn("only the first GUID of a line counts: write one to a line");
            }
            guids.add(guid);
        });
        return List.copyOf(guids);
    }

    /** A node-name map: names by node GUID. As in OpenSM, a GUID's first name counts. */
    public static Map<Guid, String> readNames(Path file, Consumer<String> warnings) {
        Map<Guid, String> names = new LinkedHashMap<>();
        GuidLines.read(file, warnings, (line, guid, rest) -> {
            Matcher spelling = NAME.matcher(rest);
            Matcher loose = LOOSE_NAME.matcher(rest);
            if (PlainText.isGarbled(spelling.matches() ? spelling.replaceFirst("$1$2$3$4") : rest)) {
                line.passOver("the name is in an unknown encoding: save the file as UTF-8");
            } else if (spelling.matches()) {
                putName(line, names, guid, spelling.replaceFirst("$1$2$3$4").strip());
            } else if (loose.lookingAt()) {
                String name = loose.group(1).strip();
                line.warn("expected a name in double quotes and nothing more; it is read as " + Place.quote(name));
                putName(line, names, guid, name);
            } else {
                line.passOver("expected a name in double quotes after the GUID");
            }
        });
        return Collections.unmodifiableMap(names);
    }

    private static void putName(GuidLines line, Map<Guid, String> names, Guid guid, String name) {
        String first = names.putIfAbsent(guid, name);
        if (first != null && !first.equals(name)) {
            line.warn(guid + " is already named " + Place.quote(first) + ", and that name counts");
        }
    }

    /**
     * OpenSM's {@code guid2lid}: base LIDs by port GUID. As in OpenSM, a GUID's last entry counts. Of two ports with one
     * LID neither gets it, since only the fabric can tell whose it is.
     */
    public static Map<Guid, Lid> readLids(Path file, Consumer<String> warnings) {
        Map<Guid, Lid> lids = new LinkedHashMap<>();
        Map<Lid, Guid> owners = new HashMap<>();
        GuidLines.read(file, warnings, (line, guid, rest) -> {
            int[] range = numbers(rest, 2);
            if (guid.isZero() || range[0] < 1 || range[1] < range[0] || range[1] > Lid.LAST_UNICAST) {
                line.passOver("expected a port's GUID, and its first and last LID from 1 to " + Lid.LAST_UNICAST);
                return;
            }
            Lid lid = new Lid(range[0]);
            Lid earlier = lids.put(guid, lid);
            if (earlier != null && !earlier.equals(lid)) {
                owners.remove(earlier);
                line.warn(guid + " is already listed with LID " + earlier + "; the later entry counts");
            }
            Guid owner = owners.putIfAbsent(lid, guid);
            if (owner != null && !owner.equals(guid)) {
                lids.remove(guid);
                lids.remove(owner, lid);
                line.warn("LID " + lid + " is already listed for " + owner + ", so it is kept for neither port");
            }
        });
        return Collections.unmodifiableMap(lids);
    }

    /** OpenSM's {@code port_prof_ignore_file}: a node GUID and a port's number, or with number 0 a GUID alone. */
    public static List<PortId> readPorts(Path file, Consumer<String> warnings) {
        Set<PortId> ports = new LinkedHashSet<>();
        GuidLines.read(file, warnings, (line, guid, rest) -> {
            int port = rest.isEmpty() || !Character.isDigit(rest.charAt(0)) ? 0 : numbers(rest, 1)[0];
            if (port < 0 || port > Node.MAX_PORTS) {
                line.passOver("expected a port's number up to " + Node.MAX_PORTS + " after the GUID");
            } else {
                ports.add(new PortId(guid, port));
            }
        });
        return List.copyOf(ports);
    }

    /** OpenSM's {@code hop_weights_file}: a switch's GUID, an out port and its weight. A port's last weight counts. */
    public static Map<PortId, Integer> readHopWeights(Path file, Consumer<String> warnings) {
        Map<PortId, Integer> weights = new LinkedHashMap<>();
        GuidLines.read(file, warnings, (line, guid, rest) -> {
            int[] values = numbers(rest, 2);
            if (values[0] < 1 || values[0] > Node.MAX_PORTS || values[1] < 1 || values[1] > MAX_HOP_WEIGHT) {
                line.passOver("expected a port from 1 to " + Node.MAX_PORTS + " and a weight from 1 to "
                        + MAX_HOP_WEIGHT + " after the GUID");
                return;
            }
            PortId port = new PortId(guid, values[0]);
            Integer earlier = weights.put(port, values[1]);
            if (earlier != null && earlier != values[1]) {
                line.warn(port + " already has the weight " + earlier + "; the later one counts");
            }
        });
        return Collections.unmodifiableMap(weights);
    }

    /** The first words, read as C reads numbers, and so in octal after a 0; -1 for each that is missing or no number. */
    private static int[] numbers(String text, int count) {
        String[] words = text.split("#", 2)[0].split("[\\s,;]+", count + 1);
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = i < words.length && NUMBER.matcher(words[i]).matches() ? Integer.decode(words[i]) : -1;
        }
        return numbers;
    }
}
