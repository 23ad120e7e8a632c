package dev.heddle.policy.qos;

import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock.Entry;
import dev.heddle.model.forwarding.SlToVlMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The QoS settings of one kind of port.
 *
 * @param slToVl the VL of each of the 16 SLs; VL 15 discards
 * @param highLimit how much high-priority traffic may go before a low-priority turn, in 4,096 bytes; 255 for no limit
 */
public record QosTables(List<Integer> slToVl, List<Entry> high, List<Entry> low, int highLimit) {
    private static final int MAX_TURNS = 64;
    private static final int EVEN_WEIGHT = 64;

    public QosTables {
        slToVl = List.copyOf(slToVl);
        high = List.copyOf(high);
        low = List.copyOf(low);
        if (slToVl.size() != SlToVlMap.SERVICE_LEVELS || slToVl.stream().anyMatch(vl -> vl < 0 || vl > 15)) {
            throw new IllegalArgumentException("SL2VL needs 16 VLs, each from 0 to 15, not " + slToVl);
        }
        if (high.size() > MAX_TURNS || low.size() > MAX_TURNS) {
            throw new IllegalArgumentException("an arbitration table has at most " + MAX_TURNS + " entries");
        }
        if (highLimit < 0 || highLimit > 0xFF) {
            throw new IllegalArgumentException("the high-priority limit runs from 0 to 255, not " + highLimit);
        }
    }

    /** Whether a data VL has no turn with any weight. */
    public boolean starves(int vl) {
        return vl != SlToVlTable.DROP
                && Stream.concat(high.stream(), low.stream()).noneMatch(turn -> turn.vl() == vl && turn.weight() > 0);
    }

    /** SLs spread over so many VLs, which get equal shares. */
    public static QosTables even(int vls) {
        return new QosTables(
                IntStream.range(0, SlToVlMap.SERVICE_LEVELS)
                        .mapToObj(sl -> sl % vls)
                        .toList(),
                List.of(),
                IntStream.range(0, vls)
                        .mapToObj(vl -> new Entry(vl, EVEN_WEIGHT))
                        .toList(),
                0);
    }
}
