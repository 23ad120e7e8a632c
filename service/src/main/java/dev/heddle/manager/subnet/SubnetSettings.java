package dev.heddle.manager.subnet;

import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.counters.BadLinkSettings;
import dev.heddle.manager.counters.CounterPoller;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.sa.SaKey;
import dev.heddle.manager.sweep.SweepSettings;
import java.time.Duration;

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
        SaKey saKey) {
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
            SaKey.DEFAULT);

    public SubnetSettings {
        if (sweepInterval.isNegative() || surveyInterval.isNegative()) {
            throw new IllegalArgumentException("the time between sweeps cannot be negative");
        }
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
                saKey);
    }
}
