package dev.heddle.app.server;

import com.google.common.collect.Comparators;
import dev.heddle.manager.counters.BadLinkSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationUnit;

/** The settings under {@code bad-links}. What is not set is null here, and takes its default. */
record HoldSettings(
        @Nullable Boolean hold,
        @Nullable Double errorRate,
        @Nullable Integer minErrors,
        @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration window,
        @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration probation,
        @Nullable @DurationUnit(ChronoUnit.SECONDS) Duration maxProbation,
        @Nullable Double maxUplinkShare,
        @Nullable Double maxFabricShare) {

    /** @throws IllegalArgumentException for a value that cannot be used */
    BadLinkSettings resolve() {
        BadLinkSettings usual = BadLinkSettings.DEFAULT;
        Duration first = Objects.requireNonNullElse(probation, usual.probation());
        return new BadLinkSettings(
                Objects.requireNonNullElse(hold, usual.hold()),
                Objects.requireNonNullElse(errorRate, usual.errorRate()),
                Objects.requireNonNullElse(minErrors, usual.minErrors()),
                Objects.requireNonNullElse(window, usual.window()),
                first,
                Objects.requireNonNullElse(maxProbation, Comparators.max(first, usual.maxProbation())),
                Objects.requireNonNullElse(maxUplinkShare, usual.maxUplinkShare()),
                Objects.requireNonNullElse(maxFabricShare, usual.maxFabricShare()));
    }
}
