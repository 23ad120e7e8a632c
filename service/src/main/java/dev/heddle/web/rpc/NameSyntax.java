package dev.heddle.web.rpc;

import com.google.common.primitives.Ints;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The forms in which Heddle's answers, events, errors and exports spell addresses, ports and links. */
final class NameSyntax {
    /** Longer than any name of a link. Patterns are not tried on more, as some take quadratic time. */
    static final int MAX_LENGTH = 400;

    private static final String GUID = "(0[xX]\\p{XDigit}{16})";
    private static final String IN_SUBNET = "subnets/[^/]+/[a-zA-Z]+/";
    private static final Pattern HEX_LID = Pattern.compile("0[xX]\\p{XDigit}{1,4}");

    /** As in events, in errors, in a resource name, and in the exports for ibnetdiscover and Slurm. */
    private static final List<Pattern> AROUND_GUID = patterns(
            "'(?:(?!' 0x).)*' " + GUID,
            "(?:port )?" + GUID + " \\([^()]*\\)",
            IN_SUBNET + GUID,
            "(?:[SHR]-|ib_)(\\p{XDigit}{16})");

    private static final List<Pattern> NUMBERED_PORT = patterns(
            "(?:" + IN_SUBNET + ")?(0[xX]\\p{XDigit}{1,16}|\\p{XDigit}{16})-(\\d{1,3})",
            "(.+)\\[(\\d{1,3})]",
            "(.+) port (\\d{1,3})");

    private static final Pattern LINK = Pattern.compile("(.+\\[\\d{1,3}]) (?:-|↔) (.+\\[\\d{1,3}])", Pattern.DOTALL);

    /** A port by the name of its node. */
    record NumberedPort(String node, int number) {}

    /** A link by the names of both its ports. */
    record Ends(String a, String b) {}

    private NameSyntax() {}

    /** The GUID that a text spells beyond doubt: with {@code 0x}, or with all 16 digits. */
    static Optional<Guid> guid(String name) {
        return Optional.of(name).filter(Guid.CLEAR_SPELLING.asMatchPredicate()).map(Guid::parse);
    }

    /** The GUID in a text that spells one, alone or beside a description. */
    static Optional<Guid> guidWithin(String name) {
        return guid(name).or(() -> firstMatch(AROUND_GUID, name).map(form -> Guid.parse(form.group(1))));
    }

    static Optional<Lid> lid(String name) {
        Integer value = HEX_LID.matcher(name).matches()
                ? Integer.decode(name)
                : name.length() <= 5 ? Ints.tryParse(name) : null;
        return Optional.ofNullable(value)
                .filter(lid -> lid > 0 && lid <= Lid.LAST_UNICAST)
                .map(Lid::new);
    }

    static Optional<NumberedPort> numberedPort(String name) {
        return firstMatch(NUMBERED_PORT, name)
                .map(form -> new NumberedPort(form.group(1).strip(), Integer.parseInt(form.group(2))));
    }

    static Optional<Ends> ends(String name) {
        return firstMatch(List.of(LINK), name).map(form -> new Ends(form.group(1), form.group(2)));
    }

    private static Optional<Matcher> firstMatch(List<Pattern> forms, String name) {
        return name.length() > MAX_LENGTH
                ? Optional.empty()
                : forms.stream()
                        .map(form -> form.matcher(name))
                        .filter(Matcher::matches)
                        .findFirst();
    }

    private static List<Pattern> patterns(String... forms) {
        return Stream.of(forms)
                .map(form -> Pattern.compile(form, Pattern.DOTALL))
                .toList();
    }
}
