package dev.heddle.web.metrics;

import dev.heddle.web.rpc.LiveSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.stereotype.Component;

/** Whether the settings in force are those that the configuration asks for. */
@Component
final class SettingsMetrics implements MeterBinder {
    private final LiveSettings settings;

    SettingsMetrics(LiveSettings settings) {
        this.settings = settings;
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Meters meters = new Meters(registry, Tags.empty());
        meters.flag(
                "settings.reload.failed",
                "1 if the last reload of the configuration was refused",
                () -> !settings.inForce().failure().isEmpty());
        meters.gauge(
                "settings.pending.restart",
                "Settings that the configuration has changed, and only a restart applies",
                () -> settings.inForce().pending().size());
    }
}
