package dev.heddle.app.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Suppliers;
import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.Manager;
import dev.heddle.api.v1.SubnetServiceGrpc;
import dev.heddle.app.client.ManagerConnection.Timeouts;
import dev.heddle.app.client.ServerUrl.Security;
import io.grpc.StatusRuntimeException;
import io.netty.handler.ssl.JdkSslContext;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which manager to ask, and as whom. A flag wins over its variable. */
public final class ConnectionOptions {
    private static final int MAX_TOKEN_BYTES = 4096;

    @Option(
            names = "--url",
            order = 101,
            paramLabel = "URL",
            description = "The manager's REST or gRPC port; of a pair, both with a comma. Default: HEDDLE_URL, or "
                    + ServerUrl.DEFAULT + ".")
    private @Nullable String url;

    @Option(
            names = "--subnet",
            order = 102,
            paramLabel = "NAME",
            description = "Default: HEDDLE_SUBNET, or the first subnet.")
    private @Nullable String subnet;

    @Option(
            names = "--token-file",
            order = 103,
            paramLabel = "FILE",
            description = "Holds the token. Default: the token in HEDDLE_TOKEN, or the file HEDDLE_TOKEN_FILE.")
    private @Nullable Path tokenFile;

    @Option(
            names = "--ca-cert",
            order = 104,
            paramLabel = "FILE",
            description = "The authority of the manager's certificate. Default: HEDDLE_CA_CERT, or the system's.")
    private @Nullable Path authority;

    @Option(
            names = "--cert",
            order = 105,
            paramLabel = "FILE",
            description = "A client certificate. Default: HEDDLE_CERT.")
    private @Nullable Path certificate;

    @Option(names = "--key", order = 106, paramLabel = "FILE", description = "Its key. Default: HEDDLE_KEY.")
    private @Nullable Path key;

    @Option(
            names = "--timeout",
            order = 107,
            paramLabel = "SPAN",
            description = "The wait for each answer. Default: 30s, or 5m for a change or a forecast.")
    private @Nullable String timeout;

    /** The token of the last connection, since a pipe such as {@code <(pass show heddle)} can be read only once. */
    private @Nullable String token;

    /** Connects to the manager, or among several to the master, or else to the first that answers. */
    public ManagerConnection open(Map<String, String> environment, Duration usualTimeout) {
        Timeouts timeouts = new Timeouts(timeout == null ? usualTimeout : Times.span(timeout));
        ClientTls files = tls(environment);
        Supplier<JdkSslContext> tls = Suppliers.memoize(files::context)::get;
        String secret = token == null ? readToken(environment) : token;
        token = secret;
        List<ServerUrl> urls = urls(environment);
        ManagerConnection standby = null;
        List<String> failures = new ArrayList<>();
        for (ServerUrl candidate : urls) {
            try {
                ManagerConnection connection =
                        ManagerConnection.open(candidate, tls, secret, subnet(environment, candidate), timeouts);
                if (urls.size() == 1 || isMaster(connection, timeouts)) {
                    close(standby);
                    return connection;
                }
                close(standby == null ? null : connection);
                standby = standby == null ? connection : standby;
            } catch (CommandFailure failure) {
                if (failure.status() != ExitStatus.UNREACHABLE) {
                    close(standby);
                    throw failure;
                }
                failures.add(String.valueOf(failure.getMessage()));
            }
        }
        if (standby == null) {
            throw CommandFailure.unreachable(String.join(". And ", failures));
        }
        return standby;
    }

    List<ServerUrl> urls(Map<String, String> environment) {
        boolean wantsTls = tls(environment).isGiven();
        List<ServerUrl> urls = new ArrayList<>();
        String given = Objects.requireNonNullElse(either(url, environment, "HEDDLE_URL"), ServerUrl.DEFAULT);
        for (String text : given.strip().split("[,\\s]+", -1)) {
            ServerUrl parsed = ServerUrl.parse(text);
            if (parsed.security() == Security.PLAIN && (authority != null || certificate != null)) {
                throw CommandFailure.usage("--ca-cert and --cert need a URL with https://");
            }
            urls.add(parsed.security() == Security.EITHER && wantsTls ? parsed.with(Security.TLS) : parsed);
        }
        return urls;
    }

    String subnet(Map<String, String> environment, ServerUrl of) {
        String name =
                subnet == null && !of.subnet().isEmpty() ? of.subnet() : either(subnet, environment, "HEDDLE_SUBNET");
        if (name != null && !name.matches("[^/]+")) {
            throw CommandFailure.usage("'" + name + "' cannot name a subnet");
        }
        return Objects.requireNonNullElse(name, "default");
    }

    private ClientTls tls(Map<String, String> environment) {
        return new ClientTls(
                file(authority, environment, "HEDDLE_CA_CERT"),
                file(certificate, environment, "HEDDLE_CERT"),
                file(key, environment, "HEDDLE_KEY"));
    }

    private String readToken(Map<String, String> environment) {
        String text = tokenFile == null ? environment.getOrDefault("HEDDLE_TOKEN", "") : "";
        Path file = file(tokenFile, environment, "HEDDLE_TOKEN_FILE");
        if (text.isEmpty() && file != null) {
            try (InputStream in = Files.newInputStream(file)) {
                text = new String(in.readNBytes(MAX_TOKEN_BYTES), ISO_8859_1);
            } catch (IOException unreadable) {
                throw CommandFailure.usage("cannot read the token in " + file);
            }
            if (text.isBlank()) {
                throw CommandFailure.usage(file + " holds no token");
            }
        }
        if (!text.strip().matches("[!-~]*")) {
            throw CommandFailure.usage("a token is one word of ASCII characters");
        }
        return text.strip();
    }

    private static boolean isMaster(ManagerConnection connection, Timeouts timeouts) {
        try {
            return SubnetServiceGrpc.newBlockingStub(connection.channel())
                            .withDeadlineAfter(timeouts.connect().toMillis(), TimeUnit.MILLISECONDS)
                            .getSubnet(GetSubnetRequest.newBuilder()
                                    .setName(connection.subnet())
                                    .build())
                            .getState()
                    == Manager.State.MASTER;
        } catch (StatusRuntimeException error) {
            CommandFailure failure = CommandFailure.of(error, connection.server());
            if (failure.status() != ExitStatus.UNREACHABLE) {
                return false;
            }
            connection.close();
            throw failure;
        }
    }

    private static void close(@Nullable ManagerConnection connection) {
        if (connection != null) {
            connection.close();
        }
    }

    private static @Nullable Path file(@Nullable Path flag, Map<String, String> environment, String variable) {
        String name = either(null, environment, variable);
        return flag != null || name == null ? flag : Path.of(name);
    }

    /** An empty variable counts as none. */
    private static @Nullable String either(@Nullable String flag, Map<String, String> environment, String variable) {
        String value = environment.getOrDefault(variable, "");
        return flag != null || value.isEmpty() ? flag : value;
    }
}
