package dev.heddle.manager.sweep.takeover;

import dev.heddle.ib.Gid;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.policy.qos.QosTablesByType;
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
    public long prefix(OwnedSettings owned) {
        return foundPrefix == owned.subnetPrefix() ? wantedPrefix : foundPrefix;
    }

    /** Compares the fabric's QoS tables with the first plan that would write any. */
    public void examineQos(SmpSession session, Mirror mirror, QosPlan plan, OwnedSettings owned) {
        if (!qosExamined && !owned.qos() && plan.writesTables()) {
            otherQos = ForeignSettings.portsWithOtherQos(session, mirror, plan);
            qosExamined = !otherQos.isEmpty() || session.failures().all().isEmpty();
        }
    }

    /** The settings have changed, and may now agree with the tables that were kept. */
    public void examineQosAgain() {
        qosExamined = false;
        otherQos = List.of();
    }

    public boolean keepsQos(OwnedSettings owned) {
        return !otherQos.isEmpty() && !owned.qos();
    }

    public List<KeptSetting> kept(OwnedSettings owned) {
        List<KeptSetting> kept = new ArrayList<>();
        if (prefix(owned) != wantedPrefix) {
            kept.add(new KeptSetting(
                    KeptSetting.Kind.SUBNET_PREFIX,
                    "ports have the subnet prefix " + new Gid(foundPrefix, 0) + ", and the configuration asks for "
                            + new Gid(wantedPrefix, 0),
                    List.of()));
        }
        if (keepsQos(owned)) {
            kept.add(new KeptSetting(
                    KeptSetting.Kind.QOS,
                    "ports have other SL2VL or arbitration tables than the policy needs; routing keeps to one VL",
                    otherQos));
        }
        return kept;
    }

    /** Where no manager has been, all is ours before the first write, so that a crash leaves nothing that looks foreign. */
    public OwnedSettings beforeSweep(OwnedSettings owned, QosTablesByType asked) {
        if (!foundInUse) {
            return owned.with(wantedPrefix, true, false);
        }
        boolean asksNothing = asked.tables().isEmpty();
        boolean qos = owned.qos() || (owned.qosUnset() && !asksNothing);
        return owned.with(ownedPrefix(owned), qos, !qos && asksNothing && otherQos.isEmpty());
    }

    /** What is ours after a sweep's writes. One port that takes none must not make all the others look foreign. */
    public OwnedSettings afterSweep(OwnedSettings owned, Mirror mirror, boolean wroteQos, boolean complete) {
        long written = prefix(owned);
        if (written != foundPrefix
                && (complete || ForeignSettings.prefixInUse(mirror).equals(OptionalLong.of(written)))) {
            foundPrefix = written;
        }
        boolean qos = owned.qos() || (wroteQos && (complete || qosExamined));
        return owned.with(ownedPrefix(owned), qos, owned.qosUnset());
    }

    private long ownedPrefix(OwnedSettings owned) {
        return foundPrefix == wantedPrefix ? wantedPrefix : owned.subnetPrefix();
    }

    /** What is owned once everything that is kept has been given up. */
    public OwnedSettings givingUpAll() {
        return OwnedSettings.NONE.with(foundPrefix, true, false);
    }
}
