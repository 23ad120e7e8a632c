package dev.heddle.format.export;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.lid.LidSpace;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Writes OpenSM's {@code guid2lid}. */
public final class LidCache {
    private LidCache() {}

    /** @param remembered the base LIDs of ports that may be absent; one that is in use again is left out */
    public static void write(LidMap present, Map<Guid, Lid> remembered, int lmc, Appendable out) throws IOException {
        Map<Guid, LidRange> ranges = new TreeMap<>(present.ranges());
        LidSpace space = new LidSpace(Lid.LAST_UNICAST);
        ranges.values().forEach(space::claim);
        // Only the base is remembered. One whose range is not free was a switch's, so the highest go first.
        remembered.entrySet().stream()
                .filter(port -> !present.ranges().containsKey(port.getKey()))
                .sorted(Map.Entry.<Guid, Lid>comparingByValue().reversed())
                .forEachOrdered(port -> Stream.of(new LidRange(port.getValue(), lmc), new LidRange(port.getValue(), 0))
                        .filter(space::claim)
                        .findFirst()
                        .ifPresent(range -> ranges.put(port.getKey(), range)));
        for (Map.Entry<Guid, LidRange> port : ranges.entrySet()) {
            LidRange range = port.getValue();
            out.append(
                    "%s 0x%04x 0x%04x\n\n".formatted(port.getKey(), range.base().value(), range.end() - 1));
        }
    }
}
