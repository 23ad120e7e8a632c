package dev.heddle.format;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** The text of a file or an upload, as its author saw it. */
public final class PlainText {
    /** Colours and window titles from a terminal, marks without width from a web page, and DOS's end of file. */
    private static final Pattern UNSEEN =
            Pattern.compile("\\e\\[[\\d;?]*+[A-Za-z]|\\e][^\\a\\e\\n]*+\\a|[\\x1A\\u200B\\u200E\\u200F\\u2060\\uFEFF]");

    private static final Pattern NO_BREAK_SPACE = Pattern.compile("[\\u00A0\\u2007\\u202F]");
    private static final char UNDECODED = '\uFFFD';

    private PlainText() {}

    /** The text begins with the byte order mark, if the bytes do. */
    static Reader reader(InputStream bytes) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setInclude(true)
                .setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE)
                .get();
        return new InputStreamReader(marked, Objects.requireNonNullElse(marked.getBOMCharsetName(), "UTF-8"));
    }

    /** Reads UTF-8, or the UTF-16 that PowerShell writes. */
    public static String decode(InputStream bytes) {
        String text = decodeWithMark(bytes);
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** The same, but a byte order mark stays. */
    public static String decodeWithMark(InputStream bytes) {
        try {
            return IOUtils.toString(reader(bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Without what takes no room on a screen, and with ordinary spaces. */
    public static String visible(String text) {
        return isOrdinary(text)
                ? text
                : NO_BREAK_SPACE.matcher(UNSEEN.matcher(text).replaceAll("")).replaceAll(" ");
    }

    /** Table dumps have millions of lines, and nearly none needs the patterns. */
    private static boolean isOrdinary(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c > '~' || (c < ' ' && c != '\t')) {
                return false;
            }
        }
        return true;
    }

    /** Whether the text was saved in another encoding, which does no harm in a comment but would change a name. */
    public static boolean isGarbled(String text) {
        return text.indexOf(UNDECODED) >= 0;
    }
}
