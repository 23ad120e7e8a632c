package dev.heddle.format.generate;

import dev.heddle.format.Place;
import dev.heddle.format.RootedTopology;
import dev.heddle.ib.Lid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A fabric in a few words, such as {@code fattree3:24} or {@code torus:6x6x6:4,fail=0.02,shuffle,seed=7}. One
 * specification always gives the same fabric.
 */
public final class FabricSpec {
    public static final String DEMO = "demo";
    public static final String SYNTAX =
            "demo, fattree2:RADIX, fattree3:RADIX[:PODS], mesh:6x6:HOSTS, torus:8x8x8:HOSTS,"
                    + " hyperx:12x8:HOSTS, dragonfly:GROUP_SIZE:GLOBAL_LINKS:HOSTS or random:SWITCHES:DEGREE:HOSTS,"
                    + " then any of ,fail=FRACTION ,slow=FRACTION ,shuffle ,seed=N";

    /** Room for the largest fat tree that the LIDs allow, and no more than a few hundred megabytes. */
    private static final int MAX_SWITCH_PORTS = 1 << 20;

    private static final int MAX = 200;
    private static final Pattern SEPARATOR = Pattern.compile("[:,\\s]+");

    private final String text;
    private final int switchCount;
    private final int adapterCount;
    private final Supplier<RootedTopology> generator;

    private FabricSpec(String text, int switchCount, int adapterCount, Supplier<RootedTopology> generator) {
        this.text = text;
        this.switchCount = switchCount;
        this.adapterCount = adapterCount;
        this.generator = generator;
    }

    /**
     * Checks a specification and its size, and builds nothing yet.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static FabricSpec parse(String text) {
        Place place = new Place("fabric " + Place.quote(text), 0);
        if (text.length() > MAX) {
            throw place.error("longer than " + MAX + " characters");
        }
        String spec = text.strip().toLowerCase(Locale.ROOT);
        if (spec.equals(DEMO)) {
            return new FabricSpec(spec, DemoFabric.SWITCHES, DemoFabric.HOSTS, DemoFabric::build);
        }
        Imperfections wear = new Imperfections();
        List<String> words = new ArrayList<>();
        SEPARATOR
                .splitAsStream(spec)
                .filter(word -> !word.isEmpty() && !wear.accept(place, word))
                .forEach(words::add);
        Shape shape = shape(place, words);
        checkSize(place, shape);
        return new FabricSpec(spec, (int) shape.switches(), (int) shape.hosts(), () -> wear.build(shape));
    }

    private static Shape shape(Place place, List<String> words) {
        Arguments given = new Arguments(place, words);
        Shape shape =
                switch (given.word("a shape")) {
                    case "fattree2" -> new Shape.TwoLevelTree(given.half("the radix"));
                    case "fattree3" -> threeLevelTree(given);
                    case "mesh" -> new Shape.Lattice(Shape.Line.CHAIN, given.sizes(1), given.hosts());
                    case "torus" -> new Shape.Lattice(Shape.Line.RING, given.sizes(2), given.hosts());
                    case "hyperx" -> new Shape.Lattice(Shape.Line.CLIQUE, given.sizes(1), given.hosts());
                    case "dragonfly" ->
                        new Shape.Dragonfly(
                                given.number("the group size", 1), given.number("the global links", 1), given.hosts());
                    case "random" ->
                        new Shape.RandomRings(given.number("the switches", 2), given.half("the degree"), given.hosts());
                    case DEMO -> throw place.error("the demo fabric takes no sizes or options");
                    default -> throw place.error("unknown shape; write " + SYNTAX);
                };
        if (!words.isEmpty()) {
            throw place.error("did not expect " + Place.quote(words.get(0)) + "; write " + SYNTAX);
        }
        return shape;
    }

    private static Shape threeLevelTree(Arguments given) {
        int half = given.half("the radix");
        return new Shape.ThreeLevelTree(half, given.words.isEmpty() ? 2 * half : given.number("the pods", 1));
    }

    private static void checkSize(Place place, Shape shape) {
        limit(place, shape.radix(), Node.MAX_PORTS, "ports on a switch");
        limit(place, shape.switches() + shape.hosts(), Lid.LAST_UNICAST, "LIDs");
        limit(place, shape.switches() * shape.radix(), MAX_SWITCH_PORTS, "switch ports");
    }

    private static void limit(Place place, double needed, int most, String what) {
        if (needed > most) {
            throw place.error(
                    String.format(Locale.ROOT, "it needs %,.0f %s, and the limit is %,d", needed, what, most));
        }
    }

    public int switchCount() {
        return switchCount;
    }

    public int adapterCount() {
        return adapterCount;
    }

    /** Builds the fabric. Its origin is the first host. */
    public RootedTopology generate() {
        return generator.get();
    }

    public Topology topology() {
        return generate().topology();
    }

    @Override
    public String toString() {
        return text;
    }

    /** The words that are left, taken from the front. */
    private record Arguments(Place place, List<String> words) {
        String word(String what) {
            if (words.isEmpty()) {
                throw place.error("expected " + what + "; write " + SYNTAX);
            }
            return words.remove(0);
        }

        int number(String what, int least) {
            return place.number(word(what), what, least, Lid.LAST_UNICAST);
        }

        int hosts() {
            return number("the hosts on each switch", 0);
        }

        int half(String what) {
            int whole = number(what, 2);
            if (whole % 2 != 0) {
                throw place.error(what + " must be even");
            }
            return whole / 2;
        }

        List<Integer> sizes(int least) {
            return Stream.of(word("sizes such as 6x6").split("x", -1))
                    .map(size -> place.number(size, "each size", least, Lid.LAST_UNICAST))
                    .toList();
        }
    }

    /** The options that make a fabric less than perfect. */
    private static final class Imperfections {
        private static final Pattern FRACTION = Pattern.compile("0?\\.\\d+|0|1(\\.0*)?");

        private double failed;
        private double slow;
        private boolean shuffle;
        private long seed = 1;

        boolean accept(Place place, String word) {
            String value = word.substring(word.indexOf('=') + 1);
            if (word.equals("shuffle")) {
                shuffle = true;
            } else if (word.startsWith("seed=")) {
                seed = place.number(value, "the seed", 0, Integer.MAX_VALUE);
            } else if (word.startsWith("fail=")) {
                failed = fraction(place, "fail", value);
            } else if (word.startsWith("slow=")) {
                slow = fraction(place, "slow", value);
            } else {
                return false;
            }
            return true;
        }

        private static double fraction(Place place, String name, String value) {
            if (!FRACTION.matcher(value).matches()) {
                throw place.error(name + " must be a fraction from 0 to 1, such as 0.02");
            }
            return Double.parseDouble(value);
        }

        RootedTopology build(Shape shape) {
            Random random = new Random(seed);
            Blueprint blueprint = new Blueprint();
            shape.draw(blueprint, random);
            return blueprint.build(failed, slow, shuffle, random);
        }
    }
}
