package dev.heddle.web.security;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Who signs clients' certificates. The handshake asks it, and so does each call: a connection or a resumed session may be
 * older than the authority in force.
 */
public final class ClientAuthority {
    public static final ClientAuthority NONE = new ClientAuthority(null);

    private static final int MAX_REMEMBERED_CHAINS = 1024;

    private final @Nullable X509TrustManager trust;
    private final Cache<List<Certificate>, Boolean> signed =
            CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED_CHAINS).build();

    public ClientAuthority(@Nullable X509TrustManager trust) {
        this.trust = trust;
    }

    public boolean exists() {
        return trust != null;
    }

    public X509Certificate[] issuers() {
        return trust == null ? new X509Certificate[0] : trust.getAcceptedIssuers();
    }

    /** Without an authority a certificate counts for nothing, and must not fail the handshake of a caller with a token. */
    public void checkHandshake(X509Certificate[] chain, String keyType) throws CertificateException {
        if (trust != null) {
            trust.checkClientTrusted(chain, keyType);
        }
    }

    boolean hasSigned(Certificate[] chain) {
        if (trust == null) {
            return false;
        }
        if (signed.getIfPresent(List.of(chain)) != null) {
            return true;
        }
        try {
            trust.checkClientTrusted(
                    Arrays.copyOf(chain, chain.length, X509Certificate[].class),
                    chain[0].getPublicKey().getAlgorithm());
        } catch (CertificateException foreign) {
            return false;
        }
        signed.put(List.of(chain), true);
        return true;
    }
}
