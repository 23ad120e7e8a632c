package dev.heddle.format;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A text file a numbered line at a time, without the blanks around each, whatever ends its lines. */
public final class Lines {
    private static final int MAX_LINE = 1 << 22;

    /** What surrounds a file that was copied from a terminal or a page. No statement of any format can match. */
    private static final Pattern SURROUNDINGS = Pattern.compile(String.join(
            "|",
            "=~=~.* PuTTY log .*",
            "Script (started|done) on [^=:]*+:.*",
            "```\\w*+",
            "(\\[[\\w.-]++@[^]=]++]|[\\w.-]++@[\\w.-]++:[^\\s=#$]*+\\s?)[#$]( [^=]*+)?",
            "\\$ [^=]*+"));

    private final String source;
    private final Reader reader;
    private final char[] buffer = new char[1 << 16];
    private final StringBuilder pending = new StringBuilder();
    private int position;
    private int limit;
    private int number;
    private String text = "";
    private boolean ended;
    private boolean carriageReturn;

    private Lines(String source, Reader reader) {
        this.source = source;
        this.reader = reader;
    }

    /** @param source what messages call the text, such as the name of a request's field */
    public static Lines of(String source, String text) {
        return new Lines(source, new StringReader(text));
    }

    /** @throws FormatException also if the file cannot be opened */
    public static <T> T read(Path file, Function<Lines, T> parser) {
        Place whole = new Place(file.toString(), 0);
        try (InputStream bytes = Files.newInputStream(file)) {
            return parser.apply(new Lines(file.toString(), PlainText.reader(bytes)));
        } catch (NoSuchFileException e) {
            throw whole.error("no such file");
        } catch (AccessDeniedException e) {
            throw whole.error("no permission to read it");
        } catch (IOException e) {
            throw whole.error("cannot be read: " + e.getMessage());
        }
    }

    /** Moves to the next line that is not blank. At the end of the file, the last such line stays current. */
    public boolean next() {
        while (fill()) {
            number++;
            boolean complete = readLine();
            String line = PlainText.visible(pending.toString()).strip();
            if (line.indexOf('\0') >= 0) {
                throw error("this is not plain text: unpack the file, or save it as UTF-8");
            }
            if (!line.isEmpty()) {
                text = line;
                ended = complete;
                return true;
            }
        }
        return false;
    }

    /** Moves to the next line that is no comment, shell prompt or heading of a terminal's log. */
    public boolean nextStatement() {
        while (next()) {
            if (isStatement()) {
                return true;
            }
        }
        return false;
    }

    public boolean isStatement() {
        return !text.startsWith("#") && !SURROUNDINGS.matcher(text).matches();
    }

    private boolean readLine() {
        pending.setLength(0);
        while (fill()) {
            int start = position;
            while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
                position++;
            }
            pending.append(buffer, start, position - start);
            if (pending.length() > MAX_LINE) {
                throw error("the line is longer than " + MAX_LINE + " characters");
            }
            carriageReturn = position < limit && buffer[position] == '\r';
            if (position < limit) {
                skipLineEnd();
                return true;
            }
        }
        return false;
    }

    /** Terminal logs put several carriage returns before one line feed. */
    private void skipLineEnd() {
        while (fill() && buffer[position] == '\r') {
            position++;
        }
        if (fill() && buffer[position] == '\n') {
            position++;
        }
    }

    private boolean fill() {
        if (position == limit) {
            try {
                limit = Math.max(0, reader.read(buffer));
                position = 0;
            } catch (IOException e) {
                throw whole().error("cannot be read: " + e.getMessage());
            }
        }
        return position < limit;
    }

    public String text() {
        return text;
    }

    /** The line as a program sees it that knows only line feeds. Valid until {@link #next} is called again. */
    public String raw() {
        return pending + (carriageReturn ? "\r" : "");
    }

    /** The line up to its first {@code #}. */
    public String withoutComment() {
        int comment = text.indexOf('#');
        return comment < 0 ? text : text.substring(0, comment).strip();
    }

    /** False for a last line that just stops, as it does in a file that was cut short. */
    public boolean isEnded() {
        return ended;
    }

    public Place place() {
        return new Place(source, number);
    }

    public Place whole() {
        return new Place(source, 0);
    }

    public FormatException error(String problem) {
        return place().error(problem);
    }
}
