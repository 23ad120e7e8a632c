package dev.heddle.plan.routing.engine.torus;

import dev.heddle.format.FormatException;
import dev.heddle.format.Lines;
import dev.heddle.ib.Guid;
import dev.heddle.plan.routing.engine.lattice.Dimension;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What OpenSM's {@code torus-2QoS.conf} says.
 *
 * @param dimensions x, y and z; one that is not used has radix 1
 * @param portOrder the ports whose adapters are dealt over parallel links first
 */
public record TorusConfig(List<Dimension> dimensions, List<Seed> seeds, List<Integer> portOrder) {
    /** A few neighbouring switches, by node GUID, with their x, y and z. */
    public record Seed(Map<Guid, List<Integer>> coordinates) {}

    /** @throws FormatException naming the line at fault */
    public static TorusConfig read(Path file) {
        return Lines.read(file, TorusConfigParser::parse);
    }
}
