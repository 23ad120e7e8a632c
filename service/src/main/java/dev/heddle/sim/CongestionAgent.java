package dev.heddle.sim;

import dev.heddle.ib.congestion.CaCongestionSetting;
import dev.heddle.ib.congestion.Congestion;
import dev.heddle.ib.congestion.CongestionControlTable;
import dev.heddle.ib.congestion.CongestionInfo;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;

/** The congestion-control agent of every node. It keeps settings, which have no effect on traffic. */
final class CongestionAgent {
    private CongestionAgent() {}

    static void receive(SimFabric fabric, SimPort port, Packet packet) {
        Mad request = packet.mad();
        CongestionSupport support = port.node.congestionSupport;
        if (support.key() != 0 && support.key() != request.get(Congestion.CC_KEY)) {
            return;
        }
        Mad response;
        try {
            // Nothing else tells a manager that a node lacks the class, so asking is no fault.
            response = support.tableBlocks() == 0
                    ? request.response(MadStatus.UNSUPPORTED_ATTRIBUTE)
                    : request.response(MadStatus.OK, attribute(port, request, request.method() == Method.SET));
        } catch (Refused refused) {
            fabric.journal.refuse(refused.kind, port, refused.reason);
            response = request.response(refused.status());
        }
        fabric.network.reply(port, packet, response);
    }

    private static Attribute<?> attribute(SimPort port, Mad request, boolean set) {
        if (!request.hasKnownVersion()) {
            throw new Refused(SimRefusal.Kind.UNSUPPORTED, MadStatus.BAD_VERSION, "unknown version in " + request);
        }
        SimNode node = port.node;
        int blocks = node.isSwitch() ? 0 : node.congestionSupport.tableBlocks();
        CongestionState now = port.congestion;
        if (request.carries(CongestionInfo.TYPE) && !set) {
            return CongestionInfo.TYPE.zero().with(CongestionInfo.CONTROL_TABLE_CAP, blocks);
        }
        if (request.carries(SwitchCongestionSetting.TYPE) && node.isSwitch()) {
            if (set) {
                port.congestion = now.with(
                        now.ofSwitch().after(request.attribute(SwitchCongestionSetting.TYPE), node.spec.portCount()));
            }
            return port.congestion.ofSwitch();
        }
        if (request.carries(CaCongestionSetting.TYPE) && !node.isSwitch()) {
            if (set) {
                port.congestion = now.with(now.ofAdapter().after(request.attribute(CaCongestionSetting.TYPE)));
            }
            return port.congestion.ofAdapter();
        }
        if (request.carries(CongestionControlTable.TYPE) && !node.isSwitch()) {
            int block = request.modifier();
            CongestionControlTable entries = request.attribute(CongestionControlTable.TYPE);
            if (block < 0
                    || block >= blocks
                    || (set && entries.get(CongestionControlTable.LIMIT) >= blocks * CongestionControlTable.ENTRIES)) {
                throw Refused.invalid("block " + block + ", or its limit, is beyond the congestion control table");
            }
            if (set) {
                port.congestion = now.with(block, entries);
            }
            return port.congestion.block(block);
        }
        throw Refused.unsupported("the congestion-control agent cannot answer " + request);
    }
}
