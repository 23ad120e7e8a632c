package dev.heddle.app.client;

import java.util.ArrayList;
import java.util.List;

/** Aligned columns. No cell is empty and none is cut, and two spaces part them. */
public final class TextTable {
    private static final String GAP = "  ";

    /** One long cell must not push all other rows off the screen. */
    private static final int MAX_PADDED_WIDTH = 72;

    private final List<String[]> rows = new ArrayList<>();
    private final int headings;

    /** Without headings, as for pairs of a label and a value, only the rows are printed. */
    public TextTable(String... headings) {
        this.headings = headings.length == 0 ? 0 : 1;
        if (headings.length > 0) {
            rows.add(headings.clone());
        }
    }

    public TextTable row(Object... cells) {
        String[] row = new String[cells.length];
        for (int i = 0; i < row.length; i++) {
            String text = Printer.safe(String.valueOf(cells[i]));
            row[i] = text.isBlank() ? "-" : text;
        }
        rows.add(row);
        return this;
    }

    /** A label and its value, unless that is empty. */
    public TextTable field(String label, String value) {
        return value.isEmpty() ? this : row(label, value);
    }

    public boolean isEmpty() {
        return rows.size() == headings;
    }

    public void print(Printer out) {
        print(out, "");
    }

    /** A table without rows leaves standard output empty, and says {@code otherwise} on standard error. */
    public void printOr(Printer out, String otherwise) {
        if (isEmpty()) {
            out.note(otherwise);
        } else {
            print(out);
        }
    }

    public void print(Printer out, String indent) {
        List<Integer> widths = new ArrayList<>();
        for (String[] row : rows) {
            for (int i = 0; i < row.length; i++) {
                if (i == widths.size()) {
                    widths.add(0);
                }
                widths.set(i, Math.max(widths.get(i), Math.min(MAX_PADDED_WIDTH, width(row[i]))));
            }
        }
        for (String[] row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int i = 0; i < row.length - 1; i++) {
                line.append(row[i])
                        .append(" ".repeat(Math.max(0, widths.get(i) - width(row[i]))))
                        .append(GAP);
            }
            out.line(line.append(row[row.length - 1]).toString());
        }
    }

    /** The columns that a terminal gives to a text: none to an accent, and two to an East Asian character. */
    private static int width(String text) {
        int width = 0;
        for (int at = 0; at < text.length(); ) {
            int c = text.codePointAt(at);
            at += Character.charCount(c);
            boolean wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || c >= 0x1F300;
            width += Character.getType(c) == Character.NON_SPACING_MARK ? 0 : wide ? 2 : 1;
        }
        return width;
    }
}
