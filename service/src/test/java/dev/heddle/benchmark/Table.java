package dev.heddle.benchmark;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table that prints each row at once, and nothing at all if it gets none. */
final class Table {
    private final String title;
    private final List<String> columns;
    private boolean begun;

    Table(String title, String... columns) {
        this.title = title;
        this.columns = List.of(columns);
    }

    /** A ratio is OpenSM's figure over Heddle's, so above 1 Heddle wins. */
    static Table sideBySide(String title) {
        return new Table(title, "Fabric", "Measure", "Heddle", "OpenSM", "Ratio", "Target", "Met");
    }

    static Table alone(String title) {
        return new Table(title, "Fabric", "Measure", "Heddle", "Target", "Met");
    }

    /** Cells that are left off the end stay empty. */
    void row(Object... cells) {
        if (!begun) {
            begun = true;
            System.out.printf(
                    "%n### %s%n%n| %s |%n|%s%n", title, String.join(" | ", columns), "---|".repeat(columns.size()));
        }
        System.out.println(IntStream.range(0, columns.size())
                .mapToObj(i -> i < cells.length ? cell(cells[i]) : "")
                .collect(Collectors.joining(" | ", "| ", " |")));
    }

    private static String cell(Object value) {
        return value instanceof Number number ? number(number.doubleValue()) : value.toString();
    }

    /** Three significant digits, or all that are before the point. */
    static String number(double value) {
        return Math.abs(value) >= 100
                ? String.format(Locale.ROOT, "%,.0f", value)
                : new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
    }

    static String time(double seconds) {
        return seconds < 1 ? number(seconds * 1e3) + " ms" : number(seconds) + " s";
    }

    static String range(List<Double> seconds) {
        return time(Collections.min(seconds)) + " to " + time(Collections.max(seconds));
    }

    static String met(boolean met) {
        return met ? "yes" : "**no**";
    }
}
