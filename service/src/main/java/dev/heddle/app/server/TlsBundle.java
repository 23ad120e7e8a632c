package dev.heddle.app.server;

import com.google.common.base.Throwables;
import dev.heddle.web.security.SecuritySettings;
import java.security.GeneralSecurityException;
import java.util.Optional;
import org.springframework.boot.autoconfigure.ssl.JksSslBundleProperties;
import org.springframework.boot.autoconfigure.ssl.PemSslBundleProperties;
import org.springframework.boot.autoconfigure.ssl.PropertiesSslBundle;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.core.env.Environment;

/** Reads the certificates and the key of the API, which Spring would do only once, after the fabric has been touched. */
record TlsBundle(Binder binder, String name) {

    /** Empty without TLS. */
    static Optional<TlsMaterial> read(SecuritySettings security, Environment environment) {
        String name = security.tlsBundle();
        if (name == null) {
            return Optional.empty();
        }
        TlsBundle bundle = new TlsBundle(Binder.get(environment), name);
        if (!bundle.has("keystore")) {
            throw new StartupException("heddle.security.tls-bundle: there is no bundle '" + name + "'; set "
                    + bundle.pem("keystore") + ".certificate and .private-key");
        }
        // With no trust store of its own, Java would believe every public authority about a client's name.
        if (!security.certificates().isEmpty() && !bundle.has("truststore")) {
            throw new StartupException("client certificates need the authority that signs them: set "
                    + bundle.pem("truststore") + ".certificate");
        }
        bundle.check("keystore");
        bundle.check("truststore");
        try {
            return Optional.of(TlsMaterial.of(
                    bundle.prefix(), bundle.load(), !security.certificates().isEmpty()));
        } catch (GeneralSecurityException | RuntimeException unusable) {
            throw new StartupException(
                    bundle.prefix() + ": this bundle cannot be used: "
                            + Throwables.getRootCause(unusable).getMessage(),
                    unusable);
        }
    }

    private boolean isPem() {
        return isSet(pem("keystore") + ".certificate");
    }

    private String prefix() {
        return "spring.ssl.bundle." + (isPem() ? "pem." : "jks.") + name;
    }

    private SslBundle load() {
        ConfigurationPropertyName properties = ConfigurationPropertyName.adapt(prefix(), '.');
        if (!isPem()) {
            return PropertiesSslBundle.get(binder.bind(properties, Bindable.of(JksSslBundleProperties.class))
                    .get());
        }
        PemSslBundleProperties pem = binder.bind(properties, Bindable.of(PemSslBundleProperties.class))
                .get();
        // A renewal may have replaced one of the two files since they were checked.
        pem.getKeystore().setVerifyKeys(pem.getKeystore().getPrivateKey() != null);
        return PropertiesSslBundle.get(pem);
    }

    private String pem(String store) {
        return "spring.ssl.bundle.pem." + name + "." + store;
    }

    private boolean has(String store) {
        return isSet(pem(store) + ".certificate") || isSet("spring.ssl.bundle.jks." + name + "." + store + ".location");
    }

    private boolean isSet(String property) {
        return !binder.bind(ConfigurationPropertyName.adapt(property, '.'), Bindable.of(String.class))
                .orElse("")
                .isEmpty();
    }

    /** Each store is read alone, so that a fault can name it. A key that is not the certificate's is a fault too. */
    private void check(String store) {
        PemSslBundleProperties alone = new PemSslBundleProperties();
        try {
            binder.bind(ConfigurationPropertyName.adapt(pem(store), '.'), Bindable.ofInstance(alone.getKeystore()));
            alone.getKeystore().setVerifyKeys(alone.getKeystore().getPrivateKey() != null);
            PropertiesSslBundle.get(alone).getStores().getKeyStore();
        } catch (RuntimeException unusable) {
            throw new StartupException(
                    pem(store) + ": these PEM files cannot be used: "
                            + Throwables.getRootCause(unusable).getMessage(),
                    unusable);
        }
    }
}
