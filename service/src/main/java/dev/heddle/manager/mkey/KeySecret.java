package dev.heddle.manager.mkey;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import dev.heddle.ib.Guid;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Objects;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** A secret that is every port's M_Key, or from which each port's own is derived. Ports keep keys, so the derivation is fixed. */
public final class KeySecret {
    public static final KeySecret NONE = common(0);

    private static final byte[] SALT = "Heddle M_Key".getBytes(StandardCharsets.US_ASCII);

    /** A tenant can test guesses against its own key, and 64 bits alone are within the reach of a cluster of GPUs. */
    private static final int STRETCHING_ROUNDS = 10_000;

    private final long value;
    private final @Nullable HashFunction derivation;

    private KeySecret(long value, @Nullable HashFunction derivation) {
        this.value = value;
        this.derivation = derivation;
    }

    public static KeySecret common(long value) {
        return new KeySecret(value, null);
    }

    /** A secret of 0 still means no keys. */
    public static KeySecret perPort(long value) {
        return value == 0 ? NONE : new KeySecret(value, Hashing.hmacSha256(stretch(value)));
    }

    private static byte[] stretch(long value) {
        char[] digits = HexFormat.of().toHexDigits(value).toCharArray();
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(digits, SALT, STRETCHING_ROUNDS, 256))
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java has no PBKDF2 with HMAC-SHA256", e);
        }
    }

    public long value() {
        return value;
    }

    public boolean isPerPort() {
        return derivation != null;
    }

    /** A derived key is never 0, which would leave the port open. */
    public long keyOf(Guid port) {
        if (derivation == null) {
            return value;
        }
        long key = Longs.fromByteArray(
                derivation.hashBytes(Longs.toByteArray(port.value())).asBytes());
        return key == 0 ? 1 : key;
    }

    /** What may be sent to a port whose GUID is not known. */
    public long keyOfAnyPort() {
        return isPerPort() ? 0 : value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeySecret secret && value == secret.value && isPerPort() == secret.isPerPort();
    }

    @Override
    public int hashCode() {
        return Objects.hash(value, isPerPort());
    }

    @Override
    public String toString() {
        return value == 0 ? "no M_Key" : isPerPort() ? "an M_Key for each port" : "one M_Key for all ports";
    }
}
