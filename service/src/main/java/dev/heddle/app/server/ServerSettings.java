package dev.heddle.app.server;

import dev.heddle.web.security.Secret;
import dev.heddle.web.security.SecuritySettings;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings of the process as a whole. docs/configuration.md explains each. */
record ServerSettings(
        @DefaultValue("") String config,
        @DefaultValue("127.0.0.1") String bind,
        @DefaultValue("8080") int httpPort,
        @DefaultValue("9090") int grpcPort,
        @DefaultValue("") String dataDir,
        @DefaultValue("true") boolean drill,
        @Nullable Secret databaseUrl,
        @DefaultValue SecuritySettings security) {

    ServerSettings {
        Ranges.check("http-port", httpPort, 0, 0xFFFF);
        Ranges.check("grpc-port", grpcPort, 0, 0xFFFF);
        if (httpPort == grpcPort && httpPort != 0) {
            throw new IllegalArgumentException("grpc-port: must differ from the HTTP port, " + httpPort);
        }
    }
}
