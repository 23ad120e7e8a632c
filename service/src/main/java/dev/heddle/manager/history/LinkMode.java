package dev.heddle.manager.history;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.model.topology.Port;
import java.util.Locale;

/** The width and speed to which a link has trained. */
public record LinkMode(LinkWidth width, LinkSpeed speed) {
    static LinkMode of(Port port) {
        return new LinkMode(port.width(), port.speed());
    }

    public double gbps() {
        return width.lanes() * speed.dataGbps();
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%dx %s (%.0f Gb/s)", width.lanes(), speed, gbps());
    }
}
