package dev.heddle.app.server;

import dev.heddle.ib.Guid;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.sa.SaKey;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.sweep.program.ManagementKey;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.web.security.Secret;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How a subnet is managed, in the words of docs/configuration.md. What is not set is null here, and takes its default
 * from {@link SubnetSettings#DEFAULT}.
 */
record ManagerSettings(
        @DefaultValue List<String> engine,
        @Nullable Integer maxVls,
        boolean allowCreditLoops,
        int lmc,
        @DefaultValue Map<String, QosSettings> qos,
        @Nullable RootMeasure multicastRoot,
        boolean shareSolicitedNodeMlid,
        boolean observe,
        int priority,
        @Nullable Secret smKey,
        @Nullable Secret saKey,
        @Nullable Duration masterPollInterval,
        @Nullable Integer masterPollRetries,
        @Nullable Secret mKey,
        int mKeyProtection,
        @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration mKeyLease,
        @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration sweepInterval,
        @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration surveyInterval,
        @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration counterInterval,
        @DefaultValue HoldSettings badLinks,
        @Nullable Integer smpWindow,
        @Nullable Duration smpTimeout,
        @Nullable Integer smpRetries) {

    private static final SubnetSettings USUAL = SubnetSettings.DEFAULT;
    private static final Duration MAX_INTERVAL = Duration.ofDays(1);

    ManagerSettings {
        Ranges.check("sweep-interval", sweepInterval, MAX_INTERVAL);
        Ranges.check("survey-interval", surveyInterval, MAX_INTERVAL);
        Ranges.check("counter-interval", counterInterval, MAX_INTERVAL);
        Ranges.check("master-poll-interval", masterPollInterval, MAX_INTERVAL);
        Ranges.check("m-key-lease", mKeyLease, Duration.ofSeconds(0xFFFF));
    }

    /** @throws IllegalArgumentException for a value that cannot be used */
    SubnetSettings resolve(EngineOptions hints, long subnetPrefix, Map<Guid, String> nodeNames) {
        RoutingPolicy routing = new RoutingPolicy(
                engine, hints, maxVls == null ? OptionalInt.empty() : OptionalInt.of(maxVls), allowCreditLoops, lmc);
        ManagementKey key = new ManagementKey(
                mKey == null ? 0 : Ranges.hex("m-key", mKey.text()), mKeyProtection, (int) mKeyLease.toSeconds());
        return new SubnetSettings(
                new SweepSettings(
                        routing,
                        or(multicastRoot, USUAL.sweeps().rootMeasure()),
                        QosSettings.policy(qos),
                        subnetPrefix,
                        key,
                        nodeNames),
                candidacy(USUAL.candidacy()),
                transport(USUAL.transport()),
                observe,
                or(sweepInterval, USUAL.sweepInterval()),
                or(surveyInterval, USUAL.surveyInterval()),
                or(counterInterval, USUAL.counterInterval()),
                badLinks.resolve(),
                shareSolicitedNodeMlid,
                saKey == null ? USUAL.saKey() : new SaKey(Ranges.hex("sa-key", saKey.text())));
    }

    private Candidacy candidacy(Candidacy usual) {
        return new Candidacy(
                priority,
                smKey == null ? usual.smKey() : Ranges.hex("sm-key", smKey.text()),
                or(masterPollInterval, usual.pollInterval()),
                or(masterPollRetries, usual.pollRetries()));
    }

    private TransportSettings transport(TransportSettings usual) {
        return usual.withSmpWindow(or(smpWindow, usual.smpWindow()))
                .withTimeout(or(smpTimeout, usual.timeout()), or(smpRetries, usual.retries()));
    }

    private static <T> T or(@Nullable T given, T usual) {
        return Objects.requireNonNullElse(given, usual);
    }
}
