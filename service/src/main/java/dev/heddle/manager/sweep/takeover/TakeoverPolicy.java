package dev.heddle.manager.sweep.takeover;

import dev.heddle.ib.Gid;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.qos.QosPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Decides, for one term as master, whether the subnet prefix and QoS tables that were found may be overwritten. */
public final class TakeoverPolicy {
    private final long wantedPrefix;
    private final boolean foundInUse;
    private volatile long foundPrefix;
    private boolean qosExamined;
    private List<PortId> otherQos = List.of();

    public TakeoverPolicy(Mirror mirror, long wantedPrefix) {
        this.wantedPrefix = wantedPrefix;
        OptionalLong inUse = ForeignSettings.prefixInUse(mirror);
        foundInUse = inUse.isPresent();
        foundPrefix = inUse.orElse(wantedPrefix);
    }

    /** The prefix to give to ports. */
    public long prefix(OwnedSettings claims) {
        return foundPrefix == claims.subnetPrefix() ? wantedPrefix : foundPrefix;
    }

    /** Compares the fabric's QoS tables with the first plan that would write any. */
    public void examineQos(SmpSession session, Mirror mirror, QosPlan plan, OwnedSettings claims) {
        if (!qosExamined && !claims.qos() && plan.writesTables()) {
            otherQos = ForeignSettings.portsWithOtherQos(session, mirror, plan);
            qosExamined = !otherQos.isEmpty() || session.failures().all().isEmpty();
        }
    }

    public boolean keepsQos(OwnedSettings claims) {
        return !otherQos.isEmpty() && !claims.qos();
    }

    public List<KeptSetting> kept(OwnedSettings claims) {
        List<KeptSetting> kept = new ArrayList<>();
        if (prefix(claims) != wantedPrefix) {
            kept.add(new KeptSetting(
                    KeptSetting.Kind.SUBNET_PREFIX,
                    "ports have the subnet prefix " + new Gid(foundPrefix, 0) + ", and the configuration asks for "
                            + new Gid(wantedPrefix, 0),
                    List.of()));
        }
        if (keepsQos(claims)) {
            kept.add(new KeptSetting(
                    KeptSetting.Kind.QOS,
                    "ports have other SL2VL or arbitration tables than the policy needs; routing keeps to one VL",
                    otherQos));
        }
        return kept;
    }

    /** Where no manager has been, all is ours before the first write, so that a crash leaves nothing that looks foreign. */
    public OwnedSettings beforeSweep(OwnedSettings claims) {
        return foundInUse ? claims : new OwnedSettings(wantedPrefix, true);
    }

    /** What is ours once a sweep has been completed. */
    public OwnedSettings afterSweep(OwnedSettings claims, boolean wroteQos) {
        foundPrefix = prefix(claims);
        return new OwnedSettings(
                foundPrefix == wantedPrefix ? wantedPrefix : claims.subnetPrefix(), claims.qos() || wroteQos);
    }

    /** The claims by which everything that is kept is given up. */
    public OwnedSettings givingUpAll() {
        return new OwnedSettings(foundPrefix, true);
    }
}
