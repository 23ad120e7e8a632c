package dev.heddle.format;

import dev.heddle.format.KnownFormats.Wanted;
import dev.heddle.ib.Guid;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The forwarding tables in a file, which may hold both kinds. The header of each table says which parser reads it. */
public record TableDump(LftDump unicast, Optional<MftDump> multicast) {
    private static final int MAX_TABLES = 1 << 16;

    /** @throws FormatException if the file cannot be read, contradicts itself, is cut short or has no unicast table */
    public static TableDump read(Path file) {
        return Lines.read(file, lines -> {
            Parsers parsers = new Parsers(lines, Wanted.UNICAST).readAll(true);
            return new TableDump(
                    parsers.unicast(), parsers.mfts.isEmpty() ? Optional.empty() : Optional.of(parsers.mfts.finish()));
        });
    }

    /** Passes over multicast tables. */
    static LftDump parseUnicast(Lines lines) {
        return new Parsers(lines, Wanted.UNICAST).readAll(false).unicast();
    }

    /** An empty file is what OpenSM writes while no group has a member. */
    public static MftDump readMulticast(Path file) {
        return Lines.read(file, lines -> {
            Parsers parsers = new Parsers(lines, Wanted.MULTICAST).readAll(true);
            if (parsers.mfts.isEmpty() && parsers.hasText) {
                throw parsers.known.nothingFound(lines.whole(), Wanted.MULTICAST, "no multicast table is in it");
            }
            return parsers.mfts.finish();
        });
    }

    static boolean isEntry(String text) {
        return text.regionMatches(true, 0, "0x", 0, 2);
    }

    static void requireNew(Place place, Guid sw, Set<Guid> earlier) {
        if (earlier.contains(sw)) {
            throw place.error("switch " + sw + " already has a table");
        }
        if (earlier.size() >= MAX_TABLES) {
            throw place.error("a file can have the tables of at most " + MAX_TABLES + " switches");
        }
    }

    private static final class Parsers {
        final KnownFormats known = new KnownFormats();
        final MftParser mfts;
        private final Lines lines;
        private final Wanted wanted;
        private final LftParser lfts;
        private final FdbParser fdbs;
        private @Nullable Consumer<String> current;
        boolean hasText;

        Parsers(Lines lines, Wanted wanted) {
            this.lines = lines;
            this.wanted = wanted;
            lfts = new LftParser(lines);
            fdbs = new FdbParser(lines);
            mfts = new MftParser(lines);
        }

        Parsers readAll(boolean withMulticast) {
            while (lines.next()) {
                String text = lines.text();
                known.lookAt(text);
                hasText = hasText || lines.isStatement();
                if (!isEntry(text)) {
                    follow(text, withMulticast);
                }
                if (current != null) {
                    current.accept(text);
                } else {
                    beforeAnyTable(text);
                }
            }
            return this;
        }

        private void follow(String text, boolean withMulticast) {
            if (LftParser.HEADER_START.matcher(text).lookingAt()) {
                current = lfts::accept;
            } else if (FdbParser.HEADER.matcher(text).lookingAt()) {
                current = fdbs::accept;
            } else if (MftParser.HEADER.matcher(text).lookingAt()) {
                current = withMulticast ? mfts::accept : line -> {};
            }
        }

        /** An entry here is of another format, or has lost its header. */
        private void beforeAnyTable(String text) {
            FormatException named = isEntry(text) ? known.refusal(lines.whole(), wanted) : null;
            if (named != null) {
                throw named;
            }
            if (wanted == Wanted.MULTICAST) {
                mfts.accept(text);
            } else {
                lfts.accept(text);
            }
        }

        LftDump unicast() {
            if (lfts.isEmpty() && fdbs.isEmpty()) {
                throw known.nothingFound(lines.whole(), Wanted.UNICAST, "no unicast table is in it");
            }
            if (!lfts.isEmpty() && !fdbs.isEmpty()) {
                throw lines.whole().error("it has unicast tables in two formats: give one of them");
            }
            return fdbs.isEmpty() ? lfts.finish() : fdbs.finish();
        }
    }
}
