package dev.heddle.manual;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares what a page shows with what a command printed. A page writes {@code ...} for lines or words that it omits. */
final class ShownOutput {
    /** Times, the version and the size of a backup differ from run to run. */
    private static final Pattern VARIES = Pattern.compile(
            "\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\dZ?|\\(\\w+ ago\\)|(?<=, Heddle ).+(?=\\))|\\d+(?= rows)");

    private ShownOutput() {}

    static boolean fits(String shown, String printed) {
        String pattern = lines(shown)
                .map(line -> line.equals("...") ? "(?s:.*\\n)??" : withGaps(line) + "\\n")
                .collect(Collectors.joining());
        return lines(printed)
                .map(line -> line + "\n")
                .collect(Collectors.joining())
                .matches(pattern);
    }

    private static String withGaps(String line) {
        return Stream.of(line.split("\\.\\.\\.", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }

    /** The width of a column depends on rows that the page omits. */
    private static Stream<String> lines(String text) {
        return text.lines()
                .map(line -> VARIES.matcher(line).replaceAll("*").strip().replaceAll(" +", " "));
    }
}
