package dev.heddle.app.server;

import com.google.common.net.InetAddresses;
import dev.heddle.web.rpc.Limits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.Map;

/** Where and how the two API ports listen. It is checked first, so that a start that must fail touches no fabric. */
record Listeners(InetAddress address, ServerSettings settings) {
    static Listeners check(ServerSettings settings) {
        InetAddress address = checkAddress(settings);
        checkFree(address, settings.httpPort(), "--http-port");
        checkFree(address, settings.grpcPort(), "--grpc-port");
        return new Listeners(address, settings);
    }

    static InetAddress checkAddress(ServerSettings settings) {
        InetAddress address = resolve(settings.bind());
        if (!address.isLoopbackAddress() && !settings.security().hasCredentials()) {
            throw new StartupException(
                    "listening on " + settings.bind() + " needs credentials, or anyone who reaches it"
                            + " could change the fabric: set heddle.security.tokens.NAME.secret and .role, or bind to 127.0.0.1");
        }
        return address;
    }

    boolean usesTls() {
        return settings.security().tlsBundle() != null;
    }

    String at(int port) {
        return InetAddresses.toUriString(address) + ":" + port;
    }

    /** The listeners as the properties of Spring's two servers. */
    Map<String, Object> springProperties() {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "server.address", address.getHostAddress(),
                "server.port", settings.httpPort(),
                "spring.grpc.server.address", address.getHostAddress(),
                "spring.grpc.server.port", settings.grpcPort(),
                "spring.grpc.server.inbound.message.max-size", Limits.MAX_REQUEST_BYTES + "B",
                "server.tomcat.threads.max", Limits.MAX_THREADS,
                // A connection that finds the kernel's queue full tries again only after a second.
                "server.tomcat.accept-count", Limits.MAX_THREADS,
                "server.tomcat.connection-timeout", Limits.MAX_STALL.toString()));
        String bundle = settings.security().tlsBundle();
        if (bundle != null) {
            boolean certificates = !settings.security().certificates().isEmpty();
            properties.put("server.ssl.bundle", bundle);
            properties.put("server.ssl.client-auth", certificates ? "want" : "none");
            properties.put("spring.grpc.server.ssl.bundle", LiveTls.GRPC_BUNDLE);
            // This cannot be changed later, when a reload may name the first client.
            properties.put("spring.grpc.server.ssl.client-auth", "optional");
        }
        return properties;
    }

    private static InetAddress resolve(String name) {
        try {
            return InetAddress.getByName(name);
        } catch (UnknownHostException unknown) {
            throw new StartupException(
                    "heddle.bind: '" + name + "' is neither an address nor a known host name", unknown);
        }
    }

    private static void checkFree(InetAddress address, int port, String flag) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(address, port));
        } catch (IOException taken) {
            throw new StartupException(
                    "cannot listen on " + InetAddresses.toUriString(address) + ":" + port + " (" + taken.getMessage()
                            + "); choose another with " + flag + " or --bind",
                    taken);
        }
    }
}
