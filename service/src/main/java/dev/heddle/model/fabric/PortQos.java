package dev.heddle.model.fabric;

import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import java.util.List;
import java.util.Map;

/**
 * The QoS tables for packets that leave by one port.
 *
 * @param slToVl on a switch by input port, from 0; on other nodes a single table; empty if the port maps no SLs
 * @param arbitration by block number: 1 and 2 have low priority, 3 and 4 high
 */
public record PortQos(List<SlToVlTable> slToVl, Map<Integer, VlArbitrationBlock> arbitration) {}
