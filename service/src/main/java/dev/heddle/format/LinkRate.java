package dev.heddle.format;

import com.google.common.primitives.Doubles;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A link's width and speed, which files spell like {@code 4xEDR}. */
record LinkRate(LinkWidth width, LinkSpeed speed) {
    /** What ibsim gives a link of which nothing is said. */
    static final LinkRate UNSTATED = new LinkRate(LinkWidth.X4, LinkSpeed.SDR);

    private static final double MAX_OVERHEAD = 1.1;

    /** By the bits of PortInfo's speed fields. */
    private static final LinkSpeed[] SPEEDS = {LinkSpeed.SDR, LinkSpeed.DDR, LinkSpeed.QDR};

    private static final LinkSpeed[] EXTENDED_SPEEDS = {LinkSpeed.FDR, LinkSpeed.EDR, LinkSpeed.HDR, LinkSpeed.NDR};

    /** ibnetdiscover prints question marks for a speed that is newer than itself. */
    static LinkRate parse(Place place, String lanes, String speed) {
        return new LinkRate(width(place, lanes), speed.startsWith("?") ? UNSTATED.speed : speed(place, speed));
    }

    /** From one lane's Gb/s, which iblinkinfo gives as signalled, such as 25.78125, and subnet lists rounded down. */
    static LinkRate ofLanes(Place place, String lanes, String gbps) {
        Double signalled = Doubles.tryParse(gbps);
        for (LinkSpeed speed : LinkSpeed.values()) {
            if (signalled != null && signalled >= speed.gbps() && signalled < MAX_OVERHEAD * speed.gbps()) {
                return new LinkRate(width(place, lanes), speed);
            }
        }
        return new LinkRate(width(place, lanes), speed(place, gbps));
    }

    private static LinkWidth width(Place place, String lanes) {
        for (LinkWidth width : LinkWidth.values()) {
            if (lanes.equals(Integer.toString(width.lanes()))) {
                return width;
            }
        }
        throw place.error(
                Place.quote(lanes + "x") + " is not one of the widths " + Arrays.toString(LinkWidth.values()));
    }

    private static LinkSpeed speed(Place place, String name) {
        for (LinkSpeed speed : LinkSpeed.values()) {
            if (speed.name().equalsIgnoreCase(name)) {
                return speed;
            }
        }
        throw place.error(Place.quote(name) + " is not one of the speeds " + Arrays.toString(LinkSpeed.values()));
    }

    /** From ibsim's {@code w=}, {@code s=} and {@code e=}; null if there are no options. */
    static @Nullable LinkRate ofOptions(Map<String, Integer> options) {
        if (options.isEmpty()) {
            return null;
        }
        LinkSpeed speed = fastest(SPEEDS, options.getOrDefault("s", 0), UNSTATED.speed());
        return new LinkRate(
                widest(options.getOrDefault("w", 0)), fastest(EXTENDED_SPEEDS, options.getOrDefault("e", 0), speed));
    }

    private static LinkSpeed fastest(LinkSpeed[] byBit, int mask, LinkSpeed otherwise) {
        LinkSpeed fastest = otherwise;
        for (int bit = 0; bit < byBit.length; bit++) {
            fastest = (mask >> bit & 1) == 0 ? fastest : byBit[bit];
        }
        return fastest;
    }

    private static LinkWidth widest(int mask) {
        LinkWidth widest = UNSTATED.width();
        for (LinkWidth width : LinkWidth.values()) {
            widest = (mask & width.code()) == 0 ? widest : width;
        }
        return widest;
    }
}
