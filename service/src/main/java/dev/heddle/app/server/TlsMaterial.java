package dev.heddle.app.server;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.heddle.web.security.ClientAuthority;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslStoreBundle;

/**
 * The API's key and certificates, as they were read at one moment.
 *
 * @param prefix that of the bundle's properties
 * @param chain the server's certificate first
 * @param id differs when the chain does
 */
record TlsMaterial(
        String prefix,
        SslBundle bundle,
        PrivateKey key,
        List<X509Certificate> chain,
        String id,
        ClientAuthority authority) {
    private static final int DIGEST_DIGITS = 16;

    /** @param hasClients whether any client's certificate has a role, without which the trust store is not used */
    static TlsMaterial of(String prefix, SslBundle read, boolean hasClients) throws GeneralSecurityException {
        SslStoreBundle files = read.getStores();
        KeyStore keys = Objects.requireNonNull(files.getKeyStore());
        SslBundle bundle = SslBundle.of(
                SslStoreBundle.of(keys, files.getKeyStorePassword(), files.getTrustStore()),
                read.getKey(),
                read.getOptions(),
                read.getProtocol());
        X509KeyManager manager = (X509KeyManager) bundle.getManagers().getKeyManagers()[0];
        String alias = Objects.requireNonNullElse(read.getKey().getAlias(), firstKeyIn(keys));
        PrivateKey key = manager.getPrivateKey(alias);
        if (key == null) {
            throw new KeyStoreException("it has no private key");
        }
        List<X509Certificate> chain = List.of(manager.getCertificateChain(alias));
        ClientAuthority authority = hasClients
                ? new ClientAuthority((X509TrustManager) bundle.getManagers().getTrustManagers()[0])
                : ClientAuthority.NONE;
        return new TlsMaterial(prefix, bundle, key, chain, digest(chain), authority);
    }

    private static String firstKeyIn(KeyStore keys) throws KeyStoreException {
        for (String alias : Collections.list(keys.aliases())) {
            if (keys.isKeyEntry(alias)) {
                return alias;
            }
        }
        throw new KeyStoreException("it has no private key");
    }

    String describeServer() {
        return describe(chain.get(0)) + " (sha256 " + id + ")";
    }

    /** Empty if no client's certificate counts. */
    String describeAuthority() {
        List<X509Certificate> issuers = Stream.of(authority.issuers())
                .sorted(Comparator.comparing(issuer -> digest(List.of(issuer))))
                .toList();
        return issuers.isEmpty()
                ? ""
                : describe(issuers.get(0)) + (issuers.size() > 1 ? " and " + (issuers.size() - 1) + " more" : "")
                        + " (sha256 " + digest(issuers) + ")";
    }

    private static String describe(X509Certificate certificate) {
        return certificate.getSubjectX500Principal().getName() + " until "
                + certificate.getNotAfter().toInstant();
    }

    /** For a single certificate, this is the beginning of its fingerprint. */
    private static String digest(List<X509Certificate> certificates) {
        Hasher hasher = Hashing.sha256().newHasher();
        for (X509Certificate certificate : certificates) {
            try {
                hasher.putBytes(certificate.getEncoded());
            } catch (CertificateEncodingException impossible) {
                throw new IllegalStateException("a certificate that was read cannot be written", impossible);
            }
        }
        return hasher.hash().toString().substring(0, DIGEST_DIGITS);
    }

    /** A record would print the key. */
    @Override
    public String toString() {
        return describeServer();
    }
}
