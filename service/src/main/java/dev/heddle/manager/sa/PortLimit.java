package dev.heddle.manager.sa;

import java.util.Locale;
import java.util.function.ToIntFunction;

/** What one port may hold only so much of. */
public enum PortLimit {
    GROUPS(SaSettings::maxGroups),
    SERVICES(SaSettings::maxServices),
    SUBSCRIPTIONS(SaSettings::maxSubscriptions);

    @SuppressWarnings("ImmutableEnumChecker") // Each is an accessor.
    private final ToIntFunction<SaSettings> setting;

    PortLimit(ToIntFunction<SaSettings> setting) {
        this.setting = setting;
    }

    int in(SaSettings settings) {
        int limit = setting.applyAsInt(settings);
        return limit == 0 ? Integer.MAX_VALUE : limit;
    }

    String noun() {
        return name().toLowerCase(Locale.ROOT);
    }
}
