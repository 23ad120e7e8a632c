package dev.heddle.web.rpc;

import dev.heddle.format.HostNames;
import dev.heddle.ib.Lid;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes lists with commas and Slurm's ranges apart. Descriptions may hold both, so it has to ask which names exist. A
 * list whose names all exist wins over a description, so a host cannot stand in for others by describing itself as one.
 */
final class NameLists {
    private static final int MAX_NAMES = Lid.LAST_UNICAST;
    private static final Pattern RANGES_OR_COMMA = Pattern.compile("\\[[\\d\\s,-]*+]|(,)");
    private static final Pattern RANGES = Pattern.compile("\\[[\\d\\s,-]*+]");

    /** A description has 64 bytes, and few of them are commas. */
    private static final int MAX_COMMAS_IN_NAME = 8;

    private final Predicate<String> exists;

    NameLists(Predicate<String> exists) {
        this.exists = exists;
    }

    /** One name of a list, and the field to blame for it. */
    record Entry(String field, String name) {}

    /** The names in all values of a repeated field, in order. Those that do not exist are among them. */
    List<Entry> of(String field, List<String> values) {
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            String item = field + "[" + i + "]";
            of(item, values.get(i)).forEach(name -> entries.add(new Entry(item, name)));
            requireRoom(field, entries.size());
        }
        return entries;
    }

    /** At least one name. */
    List<String> of(String field, String text) {
        List<String> pieces = split(field, text);
        List<String> names = new ArrayList<>();
        for (int first = 0; first < pieces.size(); ) {
            int count = piecesInName(pieces, first);
            String piece =
                    String.join(",", pieces.subList(first, first + count)).strip();
            if (!piece.isEmpty()) {
                names.addAll(count > 1 ? List.of(piece) : expand(field, piece));
                requireRoom(field, names.size());
            }
            first += count;
        }
        boolean isOneName = names.isEmpty() || (names.size() > 1 && exists.test(text) && !allExist(names));
        return isOneName ? List.of(text) : names;
    }

    private int piecesInName(List<String> pieces, int first) {
        if (first + 1 < pieces.size() && !exists.test(pieces.get(first))) {
            for (int count = 2; count <= Math.min(pieces.size() - first, MAX_COMMAS_IN_NAME + 1); count++) {
                if (exists.test(String.join(",", pieces.subList(first, first + count)))) {
                    return count;
                }
            }
        }
        return 1;
    }

    /** Slurm puts no single number in brackets, so {@code leaf1[2]} is a port if there is one, and else {@code leaf12}. */
    private List<String> expand(String field, String piece) {
        if (!RANGES.matcher(piece).find()) {
            return List.of(piece);
        }
        boolean isName = exists.test(piece);
        List<String> hosts;
        try {
            hosts = HostNames.expand(piece);
        } catch (IllegalArgumentException malformed) {
            if (isName || NameSyntax.numberedPort(piece).isPresent()) {
                return List.of(piece);
            }
            throw Errors.invalid(field, String.valueOf(malformed.getMessage()));
        }
        if (isName) {
            return hosts.size() > 1 && allExist(hosts) ? hosts : List.of(piece);
        }
        String node = piece.substring(0, piece.lastIndexOf('['));
        if (allExist(hosts) || !piece.endsWith("]") || !exists.test(node)) {
            return hosts;
        }
        return HostNames.expand(piece.substring(node.length())).stream()
                .map(port -> node + "[" + port + "]")
                .toList();
    }

    private boolean allExist(List<String> names) {
        return names.stream().allMatch(exists);
    }

    private static List<String> split(String field, String text) {
        List<String> pieces = new ArrayList<>();
        int start = 0;
        for (Matcher found = RANGES_OR_COMMA.matcher(text); found.find(); ) {
            if (found.group(1) != null) {
                pieces.add(text.substring(start, found.start()));
                requireRoom(field, pieces.size());
                start = found.end();
            }
        }
        pieces.add(text.substring(start));
        return pieces;
    }

    private static void requireRoom(String field, int count) {
        if (count > MAX_NAMES) {
            throw Errors.invalid(field, "holds more than the " + MAX_NAMES + " names that a subnet can have");
        }
    }
}
