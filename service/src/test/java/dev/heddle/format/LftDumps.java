package dev.heddle.format;

/** Reads a dump of LFTs without a file. */
public final class LftDumps {
    private LftDumps() {}

    public static LftDump parse(String source, String text) {
        return TableDump.parseUnicast(Lines.of(source, text));
    }
}
