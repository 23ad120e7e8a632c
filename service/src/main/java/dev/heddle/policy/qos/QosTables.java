package dev.heddle.policy.qos;

import dev.heddle.ib.mad.VlArbitrationBlock.Entry;
import dev.heddle.model.forwarding.LaneMap;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The QoS settings of one kind of port.
 *
 * @param slToVl the lane of each of the 16 service levels; lane 15 discards
 * @param highLimit how much high-priority traffic may go before a low-priority turn, in 4,096 bytes; 255 for no limit
 */
public record QosTables(List<Integer> slToVl, List<Entry> high, List<Entry> low, int highLimit) {
    private static final int MOST_TURNS = 64;
    private static final int EVEN_WEIGHT = 64;

    public QosTables {
        slToVl = List.copyOf(slToVl);
        high = List.copyOf(high);
        low = List.copyOf(low);
        if (slToVl.size() != LaneMap.SERVICE_LEVELS || slToVl.stream().anyMatch(lane -> lane < 0 || lane > 15)) {
            throw new IllegalArgumentException("SL2VL needs 16 lanes, each from 0 to 15, not " + slToVl);
        }
        if (high.size() > MOST_TURNS || low.size() > MOST_TURNS) {
            throw new IllegalArgumentException("an arbitration table has at most " + MOST_TURNS + " entries");
        }
        if (highLimit < 0 || highLimit > 0xFF) {
            throw new IllegalArgumentException("the high-priority limit runs from 0 to 255, not " + highLimit);
        }
    }

    /** Service levels spread over so many lanes, which get equal shares. */
    public static QosTables even(int lanes) {
        return new QosTables(
                IntStream.range(0, LaneMap.SERVICE_LEVELS)
                        .mapToObj(sl -> sl % lanes)
                        .toList(),
                List.of(),
                IntStream.range(0, lanes)
                        .mapToObj(lane -> new Entry(lane, EVEN_WEIGHT))
                        .toList(),
                0);
    }
}
