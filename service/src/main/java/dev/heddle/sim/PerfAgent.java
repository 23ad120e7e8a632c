package dev.heddle.sim;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.perf.FecCounters;
import dev.heddle.ib.perf.NarrowCounters;
import dev.heddle.ib.perf.PerfCapabilities;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.perf.WideCounters;
import dev.heddle.ib.port.Address;

/** The performance management agent of every node. */
final class PerfAgent {
    private static final int SYMBOLS_PER_CORRECTION = 2;

    private final SimFabric fabric;

    PerfAgent(SimFabric fabric) {
        this.fabric = fabric;
    }

    void receive(SimPort port, Packet packet) {
        Mad request = packet.mad();
        int home = port.node.perf.queuePair();
        if (packet.destinationQp() == home) {
            fabric.network.reply(port, packet, answer(port, request));
        } else if (packet.destinationQp() == 1) {
            ClassPortInfo redirection = classPortInfo(port.node)
                    .edit()
                    .set(ClassPortInfo.REDIRECT_LID, port.lid)
                    .set(ClassPortInfo.REDIRECT_QP, home)
                    .set(ClassPortInfo.REDIRECT_Q_KEY, Address.GSI_Q_KEY)
                    .set(ClassPortInfo.REDIRECT_SL, packet.sl())
                    .set(ClassPortInfo.REDIRECT_P_KEY, packet.key().value())
                    .build();
            fabric.network.reply(port, packet, request.response(MadStatus.REDIRECT, redirection));
        }
    }

    private Mad answer(SimPort port, Mad request) {
        boolean set = request.method() == Method.SET;
        fabric.journal.counterReads += set ? 0 : 1;
        fabric.journal.counterClears += set ? 1 : 0;
        try {
            return request.response(MadStatus.OK, attribute(port, request, set));
        } catch (Refused refused) {
            fabric.journal.refuse(refused.kind, port, refused.reason);
            return request.response(refused.status());
        }
    }

    private Attribute<?> attribute(SimPort port, Mad request, boolean set) {
        PerfFirmware firmware = port.node.perf;
        PerfCapabilities offered = firmware.capabilities();
        if (request.carries(NarrowCounters.TYPE)) {
            NarrowCounters asked = request.attribute(NarrowCounters.TYPE);
            int number = asked.get(NarrowCounters.PORT_SELECT);
            Meter meter = meter(port, number);
            if (set) {
                PortCounter.ALL.stream().filter(asked::selects).forEach(counter -> clear(meter, counter, firmware));
            }
            return NarrowCounters.of(number, counter -> offered.hasNarrow(counter) ? meter.narrow(counter) : 0);
        }
        if (!set && request.carries(WideCounters.TYPE) && offered.hasWideCounters()) {
            int number = request.attribute(WideCounters.TYPE).get(WideCounters.PORT_SELECT);
            Meter meter = meter(port, number);
            return WideCounters.of(number, counter -> offered.hasWide(counter) ? meter.wide(counter) : 0);
        }
        if (request.carries(FecCounters.TYPE) && offered.hasFecCounters()) {
            return fecCounters(port, request.attribute(FecCounters.TYPE), set);
        }
        if (!set && request.carries(ClassPortInfo.TYPE)) {
            return classPortInfo(port.node);
        }
        throw Refused.unsupported("the performance agent cannot answer " + request);
    }

    /** FDR has a Fire code, which counts by lane. Faster links have Reed-Solomon FEC. */
    private FecCounters fecCounters(SimPort addressed, FecCounters asked, boolean set) {
        int number = asked.get(FecCounters.PORT_SELECT);
        Meter meter = meter(addressed, number);
        if (set && asked.get(FecCounters.COUNTER_SELECT) == -1) {
            meter.clearNarrow(PortCounter.FEC_CORRECTED_BLOCKS);
            meter.clearNarrow(PortCounter.FEC_UNCORRECTABLE_BLOCKS);
        } else if (set) {
            throw Refused.invalid("the FEC counters are only cleared all at once");
        }
        long corrected = meter.narrow(PortCounter.FEC_CORRECTED_BLOCKS);
        long uncorrectable = meter.narrow(PortCounter.FEC_UNCORRECTABLE_BLOCKS);
        return addressed.node.port(number).speed.compareTo(LinkSpeed.FDR) > 0
                ? FecCounters.reedSolomon(number, corrected, uncorrectable, SYMBOLS_PER_CORRECTION * corrected)
                : FecCounters.onLane(number, 0, corrected, uncorrectable);
    }

    private static void clear(Meter meter, PortCounter counter, PerfFirmware firmware) {
        meter.clearNarrow(counter);
        if (firmware.sharesCounters()) {
            meter.clearWide(counter);
        }
    }

    /** An adapter answers only for the port whose LID was addressed. */
    private Meter meter(SimPort addressed, int number) {
        SimNode node = addressed.node;
        if (node.isSwitch() ? !node.hasPort(number) || node.port(number).isBasePort0() : number != addressed.number) {
            throw Refused.invalid("there are no counters of port " + number + " at this LID");
        }
        return fabric.traffic.meter(node.port(number));
    }

    private static ClassPortInfo classPortInfo(SimNode node) {
        return ClassPortInfo.TYPE
                .zero()
                .edit()
                .set(ClassPortInfo.BASE_VERSION, 1)
                .set(ClassPortInfo.CLASS_VERSION, 1)
                .set(ClassPortInfo.CAPABILITY_MASK, node.perf.capabilities().mask())
                .set(ClassPortInfo.CAPABILITY_MASK_2, node.perf.capabilities().mask2())
                .build();
    }
}
