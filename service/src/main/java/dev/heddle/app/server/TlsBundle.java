package dev.heddle.app.server;

import com.google.common.base.Throwables;
import dev.heddle.web.security.SecuritySettings;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.ssl.PemSslBundleProperties;
import org.springframework.boot.autoconfigure.ssl.PropertiesSslBundle;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.env.Environment;

/** Checks the certificates and the key of the API, which Spring would read only once the fabric has been touched. */
record TlsBundle(Binder binder, String name) {

    static void check(SecuritySettings security, Environment environment) {
        String name = security.tlsBundle();
        if (name == null) {
            return;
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
        bundle.read("keystore");
        bundle.read("truststore");
    }

    private String pem(String store) {
        return "spring.ssl.bundle.pem." + name + "." + store;
    }

    private boolean has(String store) {
        return Stream.of(pem(store) + ".certificate", "spring.ssl.bundle.jks." + name + "." + store + ".location")
                .map(property -> ConfigurationPropertyName.adapt(property, '.'))
                .anyMatch(property -> !binder.bind(property, Bindable.of(String.class))
                        .orElse("")
                        .isEmpty());
    }

    /** Each store is read alone, so that a fault can name it. A key that is not the certificate's is a fault too. */
    private void read(String store) {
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
