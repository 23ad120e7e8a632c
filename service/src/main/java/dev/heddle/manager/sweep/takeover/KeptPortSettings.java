package dev.heddle.manager.sweep.takeover;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * Decides, for one term as master, whether the LMC and the limit on VLs that were found may change. Another LMC takes
 * LIDs from hosts that use them, and more VLs split the buffers that a long link needs.
 */
public final class KeptPortSettings {
    private final int wantedLmc;
    private final OptionalInt foundVlLimit;
    private volatile int foundLmc;

    public KeptPortSettings(Mirror mirror, int wantedLmc) {
        this.wantedLmc = wantedLmc;
        foundLmc = ForeignSettings.lmcInUse(mirror).orElse(wantedLmc);
        foundVlLimit = vlLimitInUse(mirror);
    }

    /** The most VLs that any running link has, if some link could have more. */
    private static OptionalInt vlLimitInUse(Mirror mirror) {
        int running = 0;
        int possible = 0;
        for (FabricNode node : mirror.nodes()) {
            for (FabricPort port : node.ports()) {
                PortId peer = port.peer();
                if (peer != null && port.isActive()) {
                    running = Math.max(running, port.info().operationalVls());
                    possible = Math.max(
                            possible,
                            Math.min(
                                    port.info().vlCap(),
                                    mirror.port(peer).info().vlCap()));
                }
            }
        }
        return running < possible ? OptionalInt.of(running) : OptionalInt.empty();
    }

    public RoutingPolicy inForce(RoutingPolicy routing, OwnedSettings owned, OptionalInt askedVls) {
        return routing.withLmc(lmc(owned)).withVlLimit(vlLimit(owned, askedVls).orElse(PortInfo.MAX_DATA_VLS));
    }

    private int lmc(OwnedSettings owned) {
        return foundLmc == owned.lmc() ? wantedLmc : foundLmc;
    }

    /** The most VLs to give to a link. A limit in the settings is the operator's own word, and always holds. */
    private OptionalInt vlLimit(OwnedSettings owned, OptionalInt asked) {
        return asked.isPresent() || owned.vlLimit() ? asked : foundVlLimit;
    }

    public List<KeptSetting> kept(OwnedSettings owned, OptionalInt askedVls) {
        List<KeptSetting> kept = new ArrayList<>();
        if (lmc(owned) != wantedLmc) {
            kept.add(new KeptSetting(
                    KeptSetting.Kind.LMC,
                    "adapter ports have LMC " + foundLmc + ", and the configuration asks for " + wantedLmc,
                    List.of()));
        }
        if (askedVls.isEmpty()) {
            vlLimit(owned, askedVls)
                    .ifPresent(vls -> kept.add(new KeptSetting(
                            KeptSetting.Kind.OPERATIONAL_VLS,
                            "links are held to " + Counted.of(vls, "data VL") + ", as by max-op-vls "
                                    + PortInfo.vlCode(vls) + ", and the configuration sets no limit",
                            List.of())));
        }
        return kept;
    }

    /** What agrees with the settings is ours before the first write, so that a crash leaves nothing that looks foreign. */
    public OwnedSettings beforeSweep(OwnedSettings owned, OptionalInt askedVls) {
        return owned.withPorts(ownedLmc(owned), owned.vlLimit() || askedVls.isPresent() || foundVlLimit.isEmpty());
    }

    public OwnedSettings afterSweep(OwnedSettings owned, Mirror mirror, boolean complete) {
        int written = lmc(owned);
        if (written != foundLmc && (complete || ForeignSettings.lmcInUse(mirror).equals(OptionalInt.of(written)))) {
            foundLmc = written;
        }
        return owned.withPorts(ownedLmc(owned), owned.vlLimit());
    }

    private int ownedLmc(OwnedSettings owned) {
        return foundLmc == wantedLmc ? wantedLmc : owned.lmc();
    }

    public OwnedSettings givingUp(OwnedSettings owned) {
        return owned.withPorts(foundLmc, true);
    }
}
