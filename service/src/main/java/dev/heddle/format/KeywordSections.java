package dev.heddle.format;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** Walks the sections of a file of {@link KeywordLine}s. A section begins with a word, and ends with {@code end-} and that word. */
public final class KeywordSections {
    private static final int MAX_WARNINGS = 100;

    private final Iterator<KeywordLine> rest;
    private final List<String> warnings = new ArrayList<>();

    public KeywordSections(Lines lines) {
        rest = KeywordLine.readAll(lines).iterator();
    }

    /** Hands over each line that lies in no section. */
    public void readAll(Consumer<KeywordLine> reader) {
        while (rest.hasNext()) {
            reader.accept(rest.next());
        }
    }

    /** Hands over each line of the section that has just begun. */
    public void read(KeywordLine start, Consumer<KeywordLine> reader) {
        String end = "end-" + start.keyword();
        while (rest.hasNext()) {
            KeywordLine line = rest.next();
            if (line.is(end)) {
                return;
            }
            reader.accept(line);
        }
        throw start.error("'" + end + "' is missing; is the file cut short?");
    }

    /** Reads a section that holds nothing but sections of one kind. */
    public void readEach(KeywordLine start, String kind, Consumer<KeywordLine> reader) {
        read(start, line -> {
            if (!line.is(kind)) {
                throw unexpected(line, start, kind);
            }
            reader.accept(line);
        });
    }

    public static FormatException unexpected(KeywordLine line, KeywordLine start, String expected) {
        return line.error("expected " + expected + " or end-" + start.keyword() + ", not " + Place.quote(line.text()));
    }

    public void warn(KeywordLine line, String problem) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(line.place() + ": " + problem);
        }
    }

    public List<String> warnings() {
        return List.copyOf(warnings);
    }
}
