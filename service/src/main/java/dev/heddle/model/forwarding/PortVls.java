package dev.heddle.model.forwarding;

import dev.heddle.ib.mad.SlToVlTable;
import java.util.List;

/**
 * How a port maps the packets that leave by it, once its link is up.
 *
 * @param running the data VLs of the link; a packet on any other is discarded
 * @param slToVl on a switch by input port, from 0; on other nodes a single table; empty if all SLs take VL 0
 */
public record PortVls(int running, List<SlToVlTable> slToVl) {}
