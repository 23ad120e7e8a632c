package dev.heddle.manager.subnet;

import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.counters.CounterPoller;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.sa.SaKey;
import dev.heddle.manager.sa.SaSettings;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import java.time.Duration;
import java.util.Optional;

/**
 * How one subnet is to be managed. Start from {@link #DEFAULT}.
 *
 * @param observe only read the fabric, and stay out of elections
 * @param sweepInterval between a master's light sweeps; zero for none
 * @param surveyInterval between the full readings of a standby or an observer, which no trap reaches; zero for none
 * @param counterInterval between two polls of a port's counters; zero for none
 * @param shareSolicitedNodeMlid whether the IPv6 solicited-node groups of a partition share one MLID
 */
public record SubnetSettings(
        SweepSettings sweeps,
        Candidacy candidacy,
        TransportSettings transport,
        boolean observe,
        Duration sweepInterval,
        Duration surveyInterval,
        Duration counterInterval,
        BadLinkSettings badLinks,
        boolean shareSolicitedNodeMlid,
        SaKey saKey,
        SaSettings sa) {
    public static final SubnetSettings DEFAULT = new SubnetSettings(
            SweepSettings.DEFAULT,
            Candidacy.DEFAULT,
            TransportSettings.DEFAULT,
            false,
            Duration.ofSeconds(10),
            Duration.ofSeconds(60),
            CounterPoller.DEFAULT_INTERVAL,
            BadLinkSettings.DEFAULT,
            false,
            SaKey.DEFAULT,
            SaSettings.DEFAULT);

    public SubnetSettings {
        if (sweepInterval.isNegative() || surveyInterval.isNegative()) {
            throw new IllegalArgumentException("the time between sweeps cannot be negative");
        }
    }

    /** The wanted settings, but for those that only a restart changes, which stay as they are here. */
    public SubnetSettings reloaded(SubnetSettings wanted) {
        SweepSettings asked = wanted.sweeps;
        return new SubnetSettings(
                new SweepSettings(
                        asked.routing().withLmc(sweeps.routing().lmc()),
                        asked.rootMeasure(),
                        asked.qos(),
                        sweeps.subnetPrefix(),
                        asked.managementKey(),
                        asked.nodeNames(),
                        asked.ports()),
                new Candidacy(
                        wanted.candidacy.priority(),
                        candidacy.smKey(),
                        wanted.candidacy.pollInterval(),
                        wanted.candidacy.pollRetries(),
                        wanted.candidacy.allowed()),
                transport,
                observe,
                wanted.sweepInterval,
                wanted.surveyInterval,
                wanted.counterInterval,
                wanted.badLinks,
                shareSolicitedNodeMlid,
                saKey,
                wanted.sa);
    }

    /** The sweep by which a master goes from these settings to the wanted ones; empty if it needs none. */
    public Optional<SweepKind> sweepFor(SubnetSettings wanted) {
        SubnetSettings next = reloaded(wanted);
        if (!next.sweeps.routing().equals(sweeps.routing())) {
            return Optional.of(SweepKind.REROUTE);
        }
        if (!next.sweeps.managementKey().equals(sweeps.managementKey())) {
            // The new keys may open ports that could not be read.
            return Optional.of(SweepKind.HEAVY);
        }
        if (next.candidacy.priority() != candidacy.priority()
                || !next.candidacy.allowed().equals(candidacy.allowed())) {
            // Only a sweep that looks everywhere holds an election, and a light one would write nothing else.
            return Optional.of(SweepKind.HEAVY);
        }
        return next.sweeps.equals(sweeps) ? Optional.empty() : Optional.of(SweepKind.UPDATE);
    }

    /** Without polls, no link could serve its probation. */
    BadLinkSettings badLinksInForce() {
        return counterInterval.isZero() ? badLinks.withoutHolds() : badLinks;
    }

    public SubnetSettings withSweeps(SweepSettings other) {
        return new SubnetSettings(
                other,
                candidacy,
                transport,
                observe,
                sweepInterval,
                surveyInterval,
                counterInterval,
                badLinks,
                shareSolicitedNodeMlid,
                saKey,
                sa);
    }
}
