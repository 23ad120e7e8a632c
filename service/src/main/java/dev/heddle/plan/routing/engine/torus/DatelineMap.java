package dev.heddle.plan.routing.engine.torus;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.plan.routing.engine.lattice.Lattice;

/**
 * The SL2VL maps of torus-2QoS. Between switches, bit 0 of the VL is the SL's dateline bit for the dimension of the
 * out port, bit 1 marks the hop after a turn against dimension order, and bit 2 is the QoS level. Towards an end port
 * the VL is the QoS level.
 *
 * @param vls 8; or 4 or 2, which drop the higher bits
 */
record DatelineMap(Torus torus, int vls) implements SlToVlMap {
    static final int VLS_FOR_TWO_QOS_LEVELS = 8;

    private static final int QOS_BIT = 3;

    @Override
    public int qosBit() {
        return vls == VLS_FOR_TWO_QOS_LEVELS ? 1 << QOS_BIT : 0;
    }

    @Override
    public int vl(int sw, int inPort, int outPort, int sl) {
        Lattice lattice = torus.lattice();
        int qos = vls == VLS_FOR_TWO_QOS_LEVELS ? sl >> QOS_BIT : 0;
        int out = lattice.graph().channel(sw, outPort);
        if (out == NONE) {
            return qos;
        }
        int in = lattice.graph().channel(sw, inPort);
        int dateline = (sl >> torus.slBits().get(lattice.dimensionOf(out))) & 1;
        int againstOrder = in != NONE && lattice.dimensionOf(in) > lattice.dimensionOf(out) ? 1 : 0;
        return (qos << 2 | againstOrder << 1 | dateline) % vls;
    }
}
