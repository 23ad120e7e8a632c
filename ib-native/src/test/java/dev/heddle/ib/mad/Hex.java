package dev.heddle.ib.mad;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

/** Fixed bytes for tests. */
public final class Hex {
    private Hex() {}

    /** Hexadecimal digits, with any white space, padded with zeros. */
    public static byte[] bytes(int length, String digits) {
        byte[] given = HexFormat.of().parseHex(digits.replaceAll("\\s", ""));
        assertThat(given.length).isLessThanOrEqualTo(length);
        return Arrays.copyOf(given, length);
    }

    public static <A extends Attribute<A>> A decode(AttributeType<A> type, String digits) {
        return type.decode(bytes(type.size(), digits), 0);
    }

    /** Checks that the bytes hold these numbers, and that the numbers alone give these bytes. */
    public static <A extends Attribute<A>> void assertLayout(A fixed, Map<Span<A>, Object> fields) {
        Editor<A> encoded = fixed.type().zero().edit();
        fields.forEach((span, value) -> {
            if (span instanceof Field<A> field) {
                assertThat(fixed.get(field)).as("%s", field).isEqualTo(value);
                encoded.set(field, (Integer) value);
            } else if (span instanceof LongField<A> field) {
                assertThat(fixed.get(field)).as("%s", field).isEqualTo(value);
                encoded.set(field, (Long) value);
            } else if (span instanceof GidField<A> field) {
                assertThat(fixed.get(field)).as("%s", field).hasToString((String) value);
                encoded.set(field, Gid.parse((String) value));
            }
        });
        assertThat(encoded.build().toBytes()).isEqualTo(fixed.toBytes());
    }
}
