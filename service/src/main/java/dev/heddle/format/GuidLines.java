package dev.heddle.format;

import dev.heddle.ib.Guid;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file with a GUID at the start of each line. OpenSM starts whatever such a file holds, so a line that cannot be used
 * is passed over with a warning. Only a file in which no line has a GUID is refused, since it must be another file.
 */
final class GuidLines {
    /** Several times the ports that a subnet has LIDs for. */
    static final int MAX_ENTRIES = 1 << 20;

    private static final int MAX_WARNINGS = 20;
    private static final Pattern LINE = Pattern.compile("(\\w++)(?:[\\s,;]++(.*)|#.*)?", Pattern.DOTALL);
    private static final Pattern DECIMAL = Pattern.compile("[1-9]\\d{0,19}");

    interface Entry {
        /** @param rest what follows the GUID */
        void read(GuidLines file, Guid guid, String rest);
    }

    private final Lines lines;
    private final List<String> warnings = new ArrayList<>();
    private int warningCount;

    private GuidLines(Lines lines) {
        this.lines = lines;
    }

    /** @param warnings is told nothing of a file that is refused */
    static void read(Path file, Consumer<String> warnings, Entry entry) {
        read(file, warnings, line -> false, entry);
    }

    static void read(Path file, Consumer<String> warnings, Predicate<String> takenByCaller, Entry entry) {
        Lines.read(file, lines -> new GuidLines(lines).readAll(takenByCaller, entry))
                .forEach(warnings);
    }

    private List<String> readAll(Predicate<String> takenByCaller, Entry entry) {
        FormatException firstFault = null;
        boolean anyGuid = false;
        for (int count = 1; lines.nextStatement(); count++) {
            if (count > MAX_ENTRIES) {
                throw lines.error("the file has more than " + MAX_ENTRIES + " entries");
            }
            if (takenByCaller.test(lines.withoutComment())) {
                anyGuid = true;
                continue;
            }
            Matcher line = LINE.matcher(lines.text());
            Optional<Guid> guid = line.matches() ? guid(line.group(1)) : Optional.empty();
            if (guid.isPresent()) {
                anyGuid = true;
                entry.read(this, guid.get(), line.group(2) == null ? "" : line.group(2));
            } else {
                String problem = "expected a GUID like 0x0002c90300001234, not " + Place.quote(lines.text());
                firstFault = firstFault == null ? lines.error(problem + "; start remarks with #") : firstFault;
                passOver(problem);
            }
        }
        if (firstFault != null && !anyGuid) {
            throw firstFault;
        }
        if (warningCount > MAX_WARNINGS) {
            warnings.add(lines.whole() + ": " + (warningCount - MAX_WARNINGS) + " more warnings are not shown");
        }
        return warnings;
    }

    private Optional<Guid> guid(String word) {
        if (Guid.CLEAR_SPELLING.matcher(word).matches()) {
            return Optional.of(Guid.parse(word));
        }
        if (!DECIMAL.matcher(word).matches() || new BigInteger(word).bitLength() > Long.SIZE) {
            return Optional.empty();
        }
        Guid guid = new Guid(Long.parseUnsignedLong(word));
        warn(word + " has no 0x, so as in OpenSM it is the decimal form of " + guid);
        return Optional.of(guid);
    }

    void passOver(String problem) {
        warn(problem + "; the line is passed over");
    }

    void warn(String problem) {
        if (++warningCount <= MAX_WARNINGS) {
            warnings.add(lines.place() + ": " + problem);
        }
    }
}
