package dev.heddle.format;

import dev.heddle.ib.Guid;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** OpenSM's {@code prefix-routes.conf}: which router leads to which other subnets, in the order in which they are tried. */
public record PrefixRoutes(List<Route> routes) {
    public static final PrefixRoutes NONE = new PrefixRoutes(List.of());

    /** Each path query to another subnet may look at all of them. */
    static final int MAX_ROUTES = 4096;

    /**
     * @param prefix 0 for any
     * @param router a router's port GUID; zero for any
     */
    public record Route(long prefix, Guid router) {
        public boolean leadsTo(long subnetPrefix) {
            return prefix == 0 || prefix == subnetPrefix;
        }
    }

    /** @throws FormatException naming the line at fault */
    public static PrefixRoutes read(Path file) {
        return Lines.read(file, PrefixRoutes::parse);
    }

    private static PrefixRoutes parse(Lines lines) {
        List<Route> routes = new ArrayList<>();
        while (lines.nextStatement()) {
            String[] words = lines.withoutComment().split("\\s+", -1);
            if (words.length != 2) {
                throw lines.error("expected a subnet prefix and a router's port GUID, not " + Place.quote(lines.text())
                        + "; start remarks with #");
            }
            if (routes.size() == MAX_ROUTES) {
                throw lines.error("a file holds at most " + MAX_ROUTES + " prefix routes");
            }
            routes.add(new Route(number(lines, words[0], "prefix"), new Guid(number(lines, words[1], "GUID"))));
        }
        return new PrefixRoutes(List.copyOf(routes));
    }

    private static long number(Lines lines, String word, String what) {
        if (word.equals("*")) {
            return 0;
        }
        if (!Guid.SPELLING.matcher(word).matches()) {
            throw lines.error(Place.quote(word) + " is not a " + what + ": write * or up to 16 hexadecimal digits");
        }
        return Guid.parse(word).value();
    }
}
