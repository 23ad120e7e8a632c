package dev.heddle.plan.routing.engine.torus;

import dev.heddle.format.Lines;
import dev.heddle.format.Place;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.plan.routing.engine.lattice.Dimension;
import dev.heddle.plan.routing.engine.lattice.Dimension.Kind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads {@code torus-2QoS.conf}. As in OpenSM, whatever follows a keyword's arguments is ignored. */
final class TorusConfigParser {
    private static final int MAX_RADIX = 255;
    private static final int LAST_PORT = 254;
    private static final Pattern BLANKS = Pattern.compile("\\s+");

    private final Lines lines;
    private final List<Dimension> dimensions = new ArrayList<>();
    private final List<TorusConfig.Seed> seeds = new ArrayList<>();
    private final Set<Integer> portOrder = new LinkedHashSet<>();
    private SeedDraft seed = new SeedDraft(dimensions);
    private List<String> words = List.of();

    private TorusConfigParser(Lines lines) {
        this.lines = lines;
    }

    static TorusConfig parse(Lines lines) {
        TorusConfigParser parser = new TorusConfigParser(lines);
        while (lines.nextStatement()) {
            parser.statement();
        }
        parser.endSeed();
        if (parser.seeds.isEmpty()) {
            throw lines.whole()
                    .error(
                            parser.dimensions.isEmpty()
                                    ? "there is no 'torus' or 'mesh' line"
                                    : "there is no seed: name a link in each dimension, as with xp_link");
        }
        return new TorusConfig(
                List.copyOf(parser.dimensions), List.copyOf(parser.seeds), List.copyOf(parser.portOrder));
    }

    private void statement() {
        words = BLANKS.splitAsStream(lines.withoutComment().toLowerCase(Locale.ROOT))
                .toList();
        String keyword = words.get(0);
        boolean isShape = keyword.equals("torus") || keyword.equals("mesh");
        if (isShape != dimensions.isEmpty()) {
            throw lines.error(
                    isShape
                            ? "the shape has been given already"
                            : "expected 'torus' or 'mesh' first, not " + Place.quote(keyword)
                                    + "; start remarks with #");
        }
        int axis = SeedDraft.AXES.indexOf(keyword.charAt(0));
        switch (keyword) {
            case "torus" -> shape(Kind.RING);
            case "mesh" -> shape(Kind.OPEN);
            case "xp_link", "yp_link", "zp_link" -> seed.link(lines.place(), axis, 1, guid(1), guid(2));
            case "xm_link", "ym_link", "zm_link" -> seed.link(lines.place(), axis, -1, guid(1), guid(2));
            case "x_dateline", "y_dateline", "z_dateline" ->
                seed.dateline(lines.place(), axis, number(1, "the position", -MAX_RADIX, MAX_RADIX));
            case "next_seed" -> endSeed();
            case "port_order" -> portOrder();
            // These size OpenSM's own tables and log, and have no effect on routes.
            case "portgroup_max_ports", "max_changes" -> number(1, keyword, 0, Integer.MAX_VALUE);
            default -> throw lines.error(Place.quote(keyword) + " is not a keyword of torus-2QoS");
        }
    }

    private void shape(Kind usual) {
        int sites = 1;
        for (int i = 1; i <= SeedDraft.AXES.length(); i++) {
            String word = word(i, "three radices; write 1 for a dimension that is not used");
            boolean marked = word.endsWith("t") || word.endsWith("m");
            String digits = marked ? word.substring(0, word.length() - 1) : word;
            int radix = lines.place().number(digits, "a radix", 1, MAX_RADIX);
            dimensions.add(new Dimension(!marked ? usual : word.endsWith("t") ? Kind.RING : Kind.OPEN, radix));
            sites *= radix;
        }
        if (sites < 2 || sites > Lid.LAST_UNICAST) {
            throw lines.error("the shape must hold from 2 to " + Lid.LAST_UNICAST + " switches, not " + sites);
        }
    }

    private void endSeed() {
        seed.finish().ifPresent(seeds::add);
        seed = new SeedDraft(dimensions);
    }

    private void portOrder() {
        portOrder.add(number(1, "a port", 1, LAST_PORT));
        for (int i = 2; i < words.size() && Character.isDigit(words.get(i).charAt(0)); i++) {
            portOrder.add(number(i, "a port", 1, LAST_PORT));
        }
    }

    private Guid guid(int index) {
        String word = word(index, "the node GUIDs of two switches");
        if (!Guid.CLEAR_SPELLING.matcher(word).matches()) {
            throw lines.error("expected a GUID like 0x0002c90200001234, not " + Place.quote(word));
        }
        return Guid.parse(word);
    }

    private int number(int index, String what, int min, int max) {
        return lines.place().number(word(index, "a number"), what, min, max);
    }

    private String word(int index, String needed) {
        if (index >= words.size()) {
            throw lines.error(words.get(0) + " needs " + needed);
        }
        return words.get(index);
    }
}
