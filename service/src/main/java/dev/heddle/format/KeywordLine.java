package dev.heddle.format;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One statement of the files that are made of sections and {@code keyword: value} lines: a QoS policy and NVIDIA's port
 * groups. Double quotes protect commas and {@code #}.
 *
 * @param text without its comment, and with the lines that continue it
 */
public record KeywordLine(Place place, String text) {
    public static final int MAX_FILE_LENGTH = 1 << 21;

    private static final Pattern OPENING = Pattern.compile("(?i)[a-z][\\w-]*+\\s*+:|end-[\\w-]++$");

    /** OpenSM lets a statement follow the word that begins or ends a section on its line. */
    private static final Pattern LEADING_SECTION =
            Pattern.compile("(?i)(?:end-)?(?:port-groups?|qos-(?:levels?|match-rules?|ulps|setup))\\s++(?=[a-z])");

    private static final Pattern REMARK = Pattern.compile("(?i)use\\s*+:");
    private static final Pattern NUMBER = Pattern.compile("0[xX]\\p{XDigit}{1,32}|0[0-7]{0,32}|[1-9]\\d{0,32}");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");
    private static final int MAX_NAME_LENGTH = 128;
    private static final int MAX_REMARK_LENGTH = 200;

    /** A list may go on in the next line, before or after a comma. */
    public static List<KeywordLine> readAll(Lines lines) {
        List<KeywordLine> all = new ArrayList<>();
        StringBuilder open = new StringBuilder();
        Place start = lines.whole();
        int length = 0;
        while (lines.next()) {
            length += lines.text().length() + 1;
            if (length > MAX_FILE_LENGTH) {
                throw lines.error("the file is longer than " + MAX_FILE_LENGTH + " characters");
            }
            if (lines.isStatement()) {
                String text = split(lines.text(), '#').get(0);
                if (!continues(open, text)) {
                    end(start, open, all);
                    start = lines.place();
                }
                open.append(text);
            }
        }
        end(start, open, all);
        return all;
    }

    private static boolean continues(StringBuilder open, String next) {
        if (open.isEmpty()
                || REMARK.matcher(open).lookingAt()
                || OPENING.matcher(next).lookingAt()) {
            return false;
        }
        char last = open.charAt(open.length() - 1);
        return last == ',' || last == ':' || next.startsWith(",");
    }

    private static void end(Place start, StringBuilder open, List<KeywordLine> all) {
        if (!open.isEmpty()) {
            Matcher section = LEADING_SECTION.matcher(open);
            while (section.lookingAt()) {
                all.add(new KeywordLine(start, section.group().strip()));
                section.region(section.end(), open.length());
            }
            all.add(new KeywordLine(start, open.substring(section.regionStart())));
            open.setLength(0);
        }
    }

    private static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) == '"') {
                i = Math.max(i, text.indexOf('"', i + 1));
            } else if (text.charAt(i) == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    /** What stands before the first colon, or the whole of a line without one, in lower case. */
    public String keyword() {
        int colon = text.indexOf(':');
        return (colon < 0 ? text : text.substring(0, colon)).strip().toLowerCase(Locale.ROOT);
    }

    /** Whether the line is this word alone, as those that begin and end a section are. */
    public boolean is(String word) {
        return text.equalsIgnoreCase(word);
    }

    public String value() {
        int colon = text.indexOf(':');
        String value = colon < 0 ? "" : text.substring(colon + 1).strip();
        if (value.isEmpty()) {
            throw error("expected a colon and a value after " + Place.quote(keyword()));
        }
        return value;
    }

    /** The value's parts between commas, with their quotes. */
    public List<String> items() {
        return items(value());
    }

    public List<String> items(String list) {
        List<String> items = split(list, ',');
        if (items.contains("")) {
            throw error("the list has a comma too many");
        }
        return items;
    }

    /** An item without its quotes. */
    public String name(String item) {
        String name = item.replace("\"", "").replace('\t', ' ').strip();
        if (PlainText.isGarbled(name)) {
            throw error("the name is in an unknown encoding: save the file as UTF-8");
        }
        if (name.isEmpty()
                || name.length() > MAX_NAME_LENGTH
                || UNPRINTABLE.matcher(name).find()) {
            throw error("a name has 1 to " + MAX_NAME_LENGTH + " printable characters, unlike " + Place.quote(item));
        }
        return name;
    }

    /** The value as free text, which decides nothing and so is cut short where it is long. */
    public String remark() {
        String all = text.substring(text.indexOf(':') + 1).replace("\"", "").strip();
        return UNPRINTABLE
                .matcher(all.substring(0, Math.min(all.length(), MAX_REMARK_LENGTH)))
                .replaceAll(" ")
                .strip();
    }

    /**
     * Reads a number as C does: hexadecimal after {@code 0x}, and octal after another 0.
     *
     * @param most without a sign, as is the result
     */
    public long number(String word, String what, long most) {
        if (NUMBER.matcher(word).matches()) {
            boolean hex = word.regionMatches(true, 0, "0x", 0, 2);
            BigInteger value =
                    hex ? new BigInteger(word.substring(2), 16) : new BigInteger(word, word.startsWith("0") ? 8 : 10);
            if (value.bitLength() <= Long.SIZE && Long.compareUnsigned(value.longValue(), most) <= 0) {
                return value.longValue();
            }
        }
        throw error(what + " must be a number " + (most == -1 ? "of up to 64 bits" : "from 0 to " + most)
                + ", with 0x if it is hexadecimal, not " + Place.quote(word));
    }

    public FormatException error(String problem) {
        return place.error(problem);
    }
}
