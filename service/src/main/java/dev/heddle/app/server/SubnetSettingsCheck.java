package dev.heddle.app.server;

import dev.heddle.manager.subnet.SubnetSettings;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.core.env.AbstractEnvironment;

/** The checks that a start makes of a subnet's settings, for a program that writes them. */
public final class SubnetSettingsCheck {
    private SubnetSettingsCheck() {}

    /**
     * Reads the files that the settings name, and nothing of the environment.
     *
     * @param settings by their names under {@code heddle}
     * @throws IllegalArgumentException if {@code heddle serve} would refuse them
     */
    public static SubnetSettings require(Map<String, String> settings, Consumer<String> warnings) {
        Map<String, String> flags = new LinkedHashMap<>();
        settings.forEach((name, value) -> flags.put("heddle." + name, value));
        try {
            return new Settings(flags, new AbstractEnvironment() {})
                    .subnets()
                    .get(0)
                    .resolve(warnings);
        } catch (StartupException refused) {
            throw new IllegalArgumentException(refused.getMessage(), refused);
        }
    }
}
