package dev.heddle.app.server;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.manager.sa.SaSettings;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** What a subnet's SA grants to hosts. A test holds the defaults to {@link SaSettings#DEFAULT}. */
record HostSettings(
        int smAssignedGuid,
        @DefaultValue("2048") int maxGroupsPerPort,
        @DefaultValue("1024") int maxServicesPerPort,
        @DefaultValue("64") int maxSubscriptionsPerPort) {
    private static final int MAX_LIMIT = 131_072;

    HostSettings {
        Ranges.check("sm-assigned-guid", smAssignedGuid, 0, 0xFF);
        Ranges.check("max-groups-per-port", maxGroupsPerPort, 0, MAX_LIMIT);
        Ranges.check("max-services-per-port", maxServicesPerPort, 0, MAX_LIMIT);
        Ranges.check("max-subscriptions-per-port", maxSubscriptionsPerPort, 0, 0xFFFF);
    }

    SaSettings resolve(PrefixRoutes routes) {
        return new SaSettings(smAssignedGuid, maxGroupsPerPort, maxServicesPerPort, maxSubscriptionsPerPort, routes);
    }
}
