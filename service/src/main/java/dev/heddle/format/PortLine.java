package dev.heddle.format;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import dev.heddle.format.NodeDraft.Address;
import dev.heddle.format.NodeDraft.Cable;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.Node;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cable in a node's record, such as {@code [1](2c9031) "S-2c902"[7] # lid 4 lmc 0 "leaf" lid 2 4xEDR}. */
record PortLine(int port, Cable cable, boolean namesRate) {
    private static final String NUMBER = "\\[\\s*+(\\d++)\\s*+]";

    /** A port's GUID, ibdiagnet's label such as {@code (1/1/1)}, or a chassis port such as {@code [ext 3]}. */
    private static final String NOTES = "((?:\\s*+(?:\\([^()\"]*+\\)|\\[ext\\s*+\\d++]))*+)";

    private static final Pattern LINE = Pattern.compile(
            NUMBER + NOTES + "\\s*+\"([^\"]++)\"\\s*+" + NUMBER + NOTES
                    + "((?:\\s*+[a-z]\\s*+=\\s*+\\d++)*+)\\s*+(?:#(.*))?",
            CASE_INSENSITIVE | Pattern.DOTALL);
    private static final Pattern GUID_NOTE = Pattern.compile("\\((?:0[xX])?(\\p{XDigit}{1,16})\\)");
    private static final Pattern LID = Pattern.compile("lid\\s*+(\\d++)\\s*+lmc\\s*+(\\d++)", CASE_INSENSITIVE);
    private static final Pattern RATE = Pattern.compile("\\b(\\d++)x([a-z?]++\\d*+)", CASE_INSENSITIVE);
    private static final Pattern OPTION = Pattern.compile("(?<![a-z])([wsev])\\s*+=\\s*+(\\d++)", CASE_INSENSITIVE);

    /** By PortInfo's VLCap code. */
    private static final int[] VLS = {TopologyDraft.USUAL_VLS, 1, 2, 4, 8, 15};

    static PortLine parse(Place place, String text) {
        Matcher line = LINE.matcher(text);
        if (!line.matches()) {
            throw place.error("expected a cable like [1] \"node\"[2], not " + Place.quote(text));
        }
        Remark remark = Remark.parse(place, Objects.requireNonNullElse(line.group(7), ""), true);
        Map<String, Integer> options = options(place, line.group(6) + " " + remark.after());
        LinkRate named = namedRate(place, remark.after());
        Cable cable = new Cable(
                place,
                address(place, guidIn(line.group(2)), remark.before()),
                RecordParser.canonicalName(line.group(3)),
                place.number(line.group(4), "a port", 1, Node.MAX_PORTS),
                guidIn(line.group(5)),
                named != null ? named : LinkRate.ofOptions(options),
                VLS[place.number(options.getOrDefault("v", 0).toString(), "v", 0, VLS.length - 1)]);
        return new PortLine(place.number(line.group(1), "a port", 1, Node.MAX_PORTS), cable, named != null);
    }

    /** Reads {@code lid 4 lmc 0} from anywhere in the text. */
    static Address address(Place place, Guid guid, String text) {
        Matcher found = LID.matcher(text);
        if (!found.find()) {
            return new Address(guid, Lid.UNASSIGNED, 0);
        }
        Lid lid = new Lid(place.number(found.group(1), "a LID", 0, Lid.PERMISSIVE.value()));
        return new Address(guid, lid, place.number(found.group(2), "the LMC", 0, LidRange.MAX_LMC));
    }

    /** A label can look like a short GUID, so the longest note counts. */
    private static Guid guidIn(String notes) {
        String digits = "";
        for (Matcher note = GUID_NOTE.matcher(notes); note.find(); ) {
            digits = note.group(1).length() > digits.length() ? note.group(1) : digits;
        }
        return digits.isEmpty() ? Guid.ZERO : Guid.parse(digits);
    }

    private static Map<String, Integer> options(Place place, String text) {
        if (text.indexOf('=') < 0) {
            return Map.of();
        }
        Map<String, Integer> options = new HashMap<>();
        for (Matcher option = OPTION.matcher(text); option.find(); ) {
            options.put(
                    option.group(1).toLowerCase(Locale.ROOT), place.number(option.group(2), option.group(1), 0, 255));
        }
        return options;
    }

    private static @Nullable LinkRate namedRate(Place place, String text) {
        Matcher named = RATE.matcher(text);
        return named.find() ? LinkRate.parse(place, named.group(1), named.group(2)) : null;
    }
}
