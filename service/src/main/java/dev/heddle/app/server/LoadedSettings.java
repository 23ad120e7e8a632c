package dev.heddle.app.server;

import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.web.security.ClientAuthority;
import dev.heddle.web.security.SecuritySettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import org.springframework.boot.logging.LogLevel;

/**
 * A configuration that has passed every check, with the files that it names read. A start and a reload both begin here.
 *
 * @param subnets by name, the first one first
 */
record LoadedSettings(
        Settings settings,
        Map<String, SubnetSettings> subnets,
        Optional<TlsMaterial> tls,
        Map<String, LogLevel> logLevels,
        SortedMap<String, SettingValues.Value> values) {

    /** @throws StartupException naming the setting or file at fault */
    static LoadedSettings of(Settings settings) {
        var unused = Listeners.checkAddress(settings.server());
        Optional<TlsMaterial> tls = TlsBundle.read(settings.server().security(), settings.environment());
        if (settings.server().databaseUrl() != null) {
            settings.database().close();
        }
        Map<String, SubnetSettings> subnets = new LinkedHashMap<>();
        for (Settings.OfSubnet subnet : settings.subnets()) {
            try {
                subnets.put(subnet.name(), subnet.resolve());
            } catch (IllegalArgumentException refused) {
                throw PreparedSubnet.failureOf(subnet.name(), refused);
            }
        }
        return new LoadedSettings(settings, subnets, tls, settings.logLevels(), SettingValues.of(settings, tls));
    }

    SecuritySettings security() {
        return settings.server().security();
    }

    ClientAuthority authority() {
        return tls.map(TlsMaterial::authority).orElse(ClientAuthority.NONE);
    }
}
