package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.MlnxExtendedPortInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.LinkModes;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.port.EnabledRates;
import dev.heddle.policy.port.ForcedRates;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Writes forced speeds and widths, which a link takes up when it next trains. They have Sets of their own, after links are
 * Active, so that a port which refuses them still carries traffic. One writer lasts for a term.
 */
final class RateWriter {
    /** What ports were told and do not show. Writing until they agree would never end. */
    private final Map<PortId, LinkModes> untaken = new HashMap<>();

    /** The ports whose FDR10 has been seen to since their link came up. */
    private final Set<PortId> fdr10Done = new HashSet<>();

    private ForcedRates forced = ForcedRates.NONE;

    /** Call it before links are activated: a port that is not Active may have restarted, and is tried anew. */
    void begin(Mirror mirror, ForcedRates latest) {
        if (!latest.equals(forced)) {
            untaken.clear();
            fdr10Done.clear();
            forced = latest;
        }
        untaken.keySet()
                .removeIf(id -> mirror.findPort(id)
                        .filter(port -> !port.isUp() || port.isActive())
                        .isEmpty());
        fdr10Done.removeIf(
                id -> mirror.findPort(id).filter(FabricPort::isActive).isEmpty());
    }

    void write(SmpSession session, Mirror mirror, List<Guid> unsettled) {
        if (forced.equals(ForcedRates.NONE)) {
            return;
        }
        Set<PortId> ports = new LinkedHashSet<>();
        for (Guid guid : unsettled) {
            FabricNode node = mirror.node(guid);
            for (FabricPort port : node.ports()) {
                PortId peer = port.peer();
                if (peer != null && port.isActive()) {
                    ports.addAll(List.of(node.idOf(port), peer));
                } else if (node.isSwitch() && !port.isUp()) {
                    ports.add(node.idOf(port));
                }
            }
        }
        // The second round takes away what the first had to leave for the far end.
        for (int round = 0; round < 2; round++) {
            Fabric fabric = mirror.freeze();
            session.forEach(ports, id -> writeMasks(session, mirror, id, EnabledRates.of(id, fabric, forced)));
        }
        if (forced.fdr10() != ForcedRates.Fdr10.UNCHANGED) {
            session.forEach(ports, id -> writeFdr10(session, mirror, id));
        }
    }

    private void writeMasks(SmpSession session, Mirror mirror, PortId id, EnabledRates rates) {
        LinkModes next = rates.next();
        if (next.equals(rates.present())
                || next.equals(untaken.get(id))
                || !session.failures().isHealthy(id)) {
            return;
        }
        PortInfo request = next.enabledBy(PortSettings.unchanged(mirror.port(id)), rates.present());
        session.set(
                id,
                request,
                PortInfos.modifier(mirror, id),
                answer -> {
                    PortInfos.store(mirror, id, answer);
                    if (!next.equals(LinkModes.enabled(mirror.node(id.node()), mirror.port(id)))) {
                        untaken.put(id, next);
                    }
                },
                outcome -> {
                    if (outcome instanceof Outcome.Answered) {
                        untaken.put(id, next);
                        session.failures().forgive(id);
                    }
                });
    }

    private void writeFdr10(SmpSession session, Mirror mirror, PortId id) {
        if (!MlnxExtendedPortInfo.isOfferedBy(mirror.node(id.node()).info())
                || !mirror.port(id).isActive()
                || fdr10Done.contains(id)
                || !session.failures().isHealthy(id)) {
            return;
        }
        boolean enable = forced.fdr10() == ForcedRates.Fdr10.ENABLED;
        // A refusal or silence only means that the device has no FDR10.
        session.ask(Request.get(mirror.pathTo(id), MlnxExtendedPortInfo.TYPE, id.number()), found -> {
            fdr10Done.add(id);
            found.attribute(MlnxExtendedPortInfo.TYPE)
                    .filter(info -> info.isSet(MlnxExtendedPortInfo.FDR10_SUPPORTED)
                            && info.isSet(MlnxExtendedPortInfo.FDR10_ENABLED) != enable)
                    .ifPresent(info -> session.set(id, info.enabling(enable), id.number(), answer -> {}, outcome -> {
                        if (outcome instanceof Outcome.Answered) {
                            session.failures().forgive(id);
                        } else {
                            fdr10Done.remove(id);
                        }
                    }));
        });
    }
}
