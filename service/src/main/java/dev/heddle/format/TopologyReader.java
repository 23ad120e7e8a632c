package dev.heddle.format;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topology as ibnetdiscover (plain, {@code -p}, {@code -g} or {@code -f}) or ibdiagnet writes it, as people
 * write it for ibsim, or from iblinkinfo or a subnet list. Its origin is where the file says that discovery began, or else its first node.
 */
public final class TopologyReader {
    private static final int MAX_INCLUDES = 1000;
    private static final int DEEPEST_INCLUDE = 16;
    private static final Pattern INCLUDE =
            Pattern.compile("include\\s++(?:\"([^\"]++)\"|([^\\s#]++))\\s*+(?:#.*)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern RECABLING =
            Pattern.compile("do\\s++(link|unlink|relink|clear|guid)\\b", Pattern.CASE_INSENSITIVE);

    private final TopologyDraft draft = new TopologyDraft();
    private final RecordParser records = new RecordParser(draft);
    private final ListedPorts ports = new ListedPorts(draft);
    private final PortListParser portList = new PortListParser(ports);
    private final LinkInfoParser linkInfo = new LinkInfoParser(ports);
    private final SubnetListParser subnetList = new SubnetListParser(draft);
    private final KnownFormats known = new KnownFormats();
    private int includes;

    private TopologyReader() {}

    /** @throws FormatException if the file cannot be read, contradicts itself or is cut short */
    public static RootedTopology read(Path file) {
        return Lines.read(file, lines -> new TopologyReader().readAll(lines, file));
    }

    /**
     * Reads text that came without a file, such as an upload, and so may not include files.
     *
     * @param source what messages call the text
     */
    public static RootedTopology parse(String source, String text) {
        return new TopologyReader().readAll(Lines.of(source, text), null);
    }

    private RootedTopology readAll(Lines lines, @Nullable Path file) {
        readLines(lines, file, 0);
        records.finish();
        linkInfo.finish();
        ports.finish();
        subnetList.finish();
        if (draft.isEmpty()) {
            throw known.nothingFound(lines.whole(), KnownFormats.Wanted.TOPOLOGY, "no switch or adapter is described");
        }
        return draft.finish(lines.whole());
    }

    private TopologyDraft readLines(Lines lines, @Nullable Path file, int depth) {
        while (lines.next()) {
            String text = lines.text();
            known.lookAt(text);
            Matcher include = INCLUDE.matcher(text);
            if (include.matches()) {
                Path included = resolve(lines, file, include.group(include.group(1) == null ? 2 : 1), depth);
                Lines.read(included, more -> readLines(more, included, depth + 1));
            } else if (RECABLING.matcher(text).lookingAt()) {
                throw lines.error("ibsim commands that change the fabric are not run: change the records instead");
            } else if (SubnetListParser.recognises(text)) {
                subnetList.accept(lines);
            } else if (PortListParser.recognises(text)) {
                portList.accept(lines.place(), text);
            } else if (!linkInfo.accept(lines.place(), text)) {
                records.accept(lines);
            }
        }
        return draft;
    }

    private Path resolve(Lines lines, @Nullable Path file, String name, int depth) {
        if (file == null) {
            throw lines.error("only a file on disk can include another: paste its text here instead");
        }
        if (depth == DEEPEST_INCLUDE || ++includes > MAX_INCLUDES) {
            throw lines.error("more than " + MAX_INCLUDES + " includes, or more than " + DEEPEST_INCLUDE
                    + " deep; does a file include itself?");
        }
        try {
            Path included = file.resolveSibling(name);
            if (!Files.isRegularFile(included)) {
                throw lines.error("there is no file " + included + " to include");
            }
            return included;
        } catch (InvalidPathException e) {
            throw lines.error(Place.quote(name) + " is not a file name");
        }
    }
}
