package dev.heddle.app.server;

import io.netty.handler.ssl.util.KeyManagerFactoryWrapper;
import io.netty.handler.ssl.util.TrustManagerFactoryWrapper;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509TrustManager;
import org.apache.catalina.connector.Connector;
import org.apache.commons.logging.LogFactory;
import org.apache.tomcat.util.net.SSLHostConfig;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.ssl.SslBundleRegistrar;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleRegistry;
import org.springframework.boot.ssl.SslManagerBundle;
import org.springframework.boot.tomcat.SslConnectorCustomizer;
import org.springframework.boot.tomcat.TomcatConnectorCustomizer;
import org.springframework.boot.web.server.Ssl;

/**
 * Gives both ports other certificates for their next handshakes. Tomcat can be told of them. gRPC reads its bundle once,
 * so it gets one whose managers look here each time.
 */
final class LiveTls implements SslBundleRegistrar, TomcatConnectorCustomizer {
    static final String GRPC_BUNDLE = "heddle.grpc";

    /** Its ciphers and protocols stay until a restart. */
    private final SslBundle atStart;

    private volatile TlsMaterial current;

    /** A handshake that spans a reload still asks for the key by the alias that it chose. */
    private volatile TlsMaterial previous;

    private volatile @Nullable Connector http;

    LiveTls(TlsMaterial material) {
        atStart = material.bundle();
        current = material;
        previous = material;
    }

    @Override
    public void registerBundles(SslBundleRegistry registry) {
        SslManagerBundle managers = SslManagerBundle.of(
                new KeyManagerFactoryWrapper(new ServerKey()), new TrustManagerFactoryWrapper(new ClientTrust()));
        registry.registerBundle(
                GRPC_BUNDLE,
                SslBundle.of(
                        atStart.getStores(), atStart.getKey(), atStart.getOptions(), atStart.getProtocol(), managers));
    }

    @Override
    public void customize(Connector connector) {
        http = connector;
    }

    /** Tomcat goes first, since only it can refuse. */
    void replace(TlsMaterial next) {
        Connector connector = Objects.requireNonNull(http);
        boolean asksClients = next.authority().exists();
        for (SSLHostConfig host : connector.findSslHostConfigs()) {
            host.setCertificateVerification(asksClients ? "optional" : "none");
        }
        SslBundle bundle = next.bundle();
        new SslConnectorCustomizer(
                        LogFactory.getLog(LiveTls.class),
                        connector,
                        asksClients ? Ssl.ClientAuth.WANT : Ssl.ClientAuth.NONE)
                .update(
                        null,
                        SslBundle.of(bundle.getStores(), bundle.getKey(), atStart.getOptions(), atStart.getProtocol()));
        previous = current;
        current = next;
    }

    private final class ServerKey extends X509ExtendedKeyManager {
        @Override
        public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, @Nullable Socket socket) {
            TlsMaterial now = current;
            return now.key().getAlgorithm().equals(keyType) ? now.id() : null;
        }

        @Override
        public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
            return chooseServerAlias(keyType, issuers, null);
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            return Stream.ofNullable(chooseServerAlias(keyType, issuers, null)).toArray(String[]::new);
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return named(alias).chain().toArray(X509Certificate[]::new);
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return named(alias).key();
        }

        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return null;
        }

        private TlsMaterial named(String alias) {
            TlsMaterial now = current;
            return now.id().equals(alias) ? now : previous;
        }
    }

    private final class ClientTrust implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String keyType) throws CertificateException {
            current.authority().checkHandshake(chain, keyType);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String keyType) throws CertificateException {
            throw new CertificateException("the API calls no server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return current.authority().issuers();
        }
    }
}
