package dev.heddle.format;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import java.util.Arrays;

/** A link's width and speed, which files spell like {@code 4xEDR}. */
record LinkRate(LinkWidth width, LinkSpeed speed) {
    /** What ibsim gives a link of which nothing is said. */
    static final LinkRate UNSTATED = new LinkRate(LinkWidth.X4, LinkSpeed.SDR);

    /** ibnetdiscover prints question marks for a speed that is newer than itself. */
    static LinkRate parse(Place place, String lanes, String speed) {
        return new LinkRate(width(place, lanes), speed.startsWith("?") ? UNSTATED.speed : speed(place, speed));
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
}
