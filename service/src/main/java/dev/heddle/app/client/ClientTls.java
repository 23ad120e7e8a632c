package dev.heddle.app.client;

import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The PEM files of a TLS client.
 *
 * @param authority the only authorities to believe; the system's if null
 * @param key null if the certificate's file holds the key too
 */
record ClientTls(
        @Nullable Path authority,
        @Nullable Path certificate,
        @Nullable Path key) {

    ClientTls {
        if (key != null && certificate == null) {
            throw CommandFailure.usage("--key needs --cert");
        }
    }

    boolean isGiven() {
        return authority != null || certificate != null;
    }

    /** The JDK's kind of context, because it also gives the sockets with which ports are probed. */
    JdkSslContext context() {
        ClientProcess.awaitWarmUp();
        SslContextBuilder builder = GrpcSslContexts.configure(SslContextBuilder.forClient(), SslProvider.JDK);
        if (authority != null) {
            try {
                builder.trustManager(readable(authority).toFile());
            } catch (IllegalArgumentException unusable) {
                throw CommandFailure.usage(authority + " holds no PEM certificate");
            }
        }
        if (certificate != null) {
            Path keyFile = key == null ? certificate : key;
            try {
                builder.keyManager(
                        readable(certificate).toFile(), readable(keyFile).toFile());
            } catch (IllegalArgumentException unusable) {
                throw CommandFailure.usage("a client needs a PEM certificate in " + certificate
                        + " and an unencrypted PKCS #8 key in " + keyFile);
            }
        }
        try {
            return (JdkSslContext) builder.build();
        } catch (SSLException unusable) {
            throw CommandFailure.usage("cannot set up TLS: " + unusable.getMessage());
        }
    }

    private static Path readable(Path file) {
        if (!Files.isReadable(file)) {
            throw CommandFailure.usage("cannot read " + file);
        }
        return file;
    }
}
