package dev.heddle.app.server;

import dev.heddle.ib.Guid;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.sa.SaKey;
import dev.heddle.manager.sa.SaSettings;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.policy.qos.QosTablesByType;
import dev.heddle.web.security.Secret;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How a subnet is managed, in the words of docs/configuration.md. The defaults are written out so that they can
 * be shown, and a test holds them to {@link SubnetSettings#DEFAULT}.
 */
record ManagerSettings(
        @DefaultValue("auto") List<String> engine,
        @Nullable Integer maxVls,
        boolean allowCreditLoops,
        int lmc,
        @DefaultValue Map<String, QosSettings> qos,
        @DefaultValue("max-hops") RootMeasure multicastRoot,
        boolean shareSolicitedNodeMlid,
        boolean observe,
        int priority,
        @DefaultValue("0x1") Secret smKey,
        @DefaultValue("0x1") Secret saKey,
        @DefaultValue("500ms") Duration masterPollInterval,
        @DefaultValue("2") int masterPollRetries,

        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
        Duration sweepInterval,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS)
        Duration surveyInterval,

        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
        Duration counterInterval,

        @DefaultValue HoldSettings badLinks,
        @DefaultValue("4") int smpWindow,
        @DefaultValue("200ms") Duration smpTimeout,
        @DefaultValue("3") int smpRetries) {

    private static final Duration MAX_INTERVAL = Duration.ofDays(1);

    ManagerSettings {
        Ranges.check("sweep-interval", sweepInterval, MAX_INTERVAL);
        Ranges.check("survey-interval", surveyInterval, MAX_INTERVAL);
        Ranges.check("counter-interval", counterInterval, MAX_INTERVAL);
        Ranges.check("master-poll-interval", masterPollInterval, MAX_INTERVAL);
    }

    /** @throws IllegalArgumentException for a value that cannot be used */
    SubnetSettings resolve(
            EngineOptions hints,
            long subnetPrefix,
            Map<Guid, String> nodeNames,
            SaSettings sa,
            PortOptions ports,
            KeySettings keys) {
        RoutingPolicy routing = new RoutingPolicy(
                engine, hints, maxVls == null ? OptionalInt.empty() : OptionalInt.of(maxVls), allowCreditLoops, lmc);
        ManagementKey key = keys.managementKey();
        QosTablesByType tables = QosSettings.policy(qos);
        return new SubnetSettings(
                new SweepSettings(routing, multicastRoot, tables, subnetPrefix, key, nodeNames, ports.resolve(tables)),
                new Candidacy(
                        priority,
                        Ranges.hex("sm-key", smKey.text()),
                        masterPollInterval,
                        masterPollRetries,
                        keys.managers()),
                TransportSettings.DEFAULT.withSmpWindow(smpWindow).withTimeout(smpTimeout, smpRetries),
                observe,
                sweepInterval,
                surveyInterval,
                counterInterval,
                badLinks.resolve(),
                shareSolicitedNodeMlid,
                new SaKey(Ranges.hex("sa-key", saKey.text())),
                sa);
    }
}
