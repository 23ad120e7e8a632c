package dev.heddle.manager.subnet;

import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.policy.qos.QosTablesByType;
import java.time.Duration;

/** Settings that differ from others in one respect. */
public final class TestSettings {
    private TestSettings() {}

    public static SubnetSettings ofPriority(int priority) {
        return withCandidacy(SubnetSettings.DEFAULT, withPriority(Candidacy.DEFAULT, priority));
    }

    public static SubnetSettings withCandidacy(SubnetSettings base, Candidacy candidacy) {
        return copy(base, candidacy, base.observe(), base.sweepInterval(), base.surveyInterval());
    }

    public static SubnetSettings observing(SubnetSettings base) {
        return copy(base, base.candidacy(), true, base.sweepInterval(), base.surveyInterval());
    }

    public static SubnetSettings withIntervals(SubnetSettings base, Duration sweep, Duration survey) {
        return copy(base, base.candidacy(), base.observe(), sweep, survey);
    }

    public static SubnetSettings withCounters(SubnetSettings base, Duration interval, BadLinkSettings badLinks) {
        return new SubnetSettings(
                base.sweeps(),
                base.candidacy(),
                base.transport(),
                base.observe(),
                base.sweepInterval(),
                base.surveyInterval(),
                interval,
                badLinks,
                base.shareSolicitedNodeMlid(),
                base.saKey(),
                base.sa());
    }

    public static Candidacy withPriority(Candidacy base, int priority) {
        return new Candidacy(priority, base.smKey(), base.pollInterval(), base.pollRetries(), base.allowed());
    }

    public static SweepSettings withQos(SweepSettings base, QosTablesByType qos) {
        return new SweepSettings(
                base.routing(),
                base.rootMeasure(),
                qos,
                base.subnetPrefix(),
                base.managementKey(),
                base.nodeNames(),
                base.ports());
    }

    public static SweepSettings withSubnetPrefix(SweepSettings base, long prefix) {
        return new SweepSettings(
                base.routing(),
                base.rootMeasure(),
                base.qos(),
                prefix,
                base.managementKey(),
                base.nodeNames(),
                base.ports());
    }

    private static SubnetSettings copy(
            SubnetSettings base, Candidacy candidacy, boolean observe, Duration sweep, Duration survey) {
        return new SubnetSettings(
                base.sweeps(),
                candidacy,
                base.transport(),
                observe,
                sweep,
                survey,
                base.counterInterval(),
                base.badLinks(),
                base.shareSolicitedNodeMlid(),
                base.saKey(),
                base.sa());
    }
}
