package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.plan.RoutingPolicy;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads InfiniBand values from the fields of a request, and blames the field for a bad one. */
public final class Fields {
    private static final Pattern HEX = Pattern.compile("0[xX]0*?(\\p{XDigit}{1,16})");

    private Fields() {}

    /** Reads each value of a repeated field, under the name {@code field[index]}. */
    public static <V, T> List<T> each(String field, List<V> values, BiFunction<String, V, T> reader) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> reader.apply(field + "[" + i + "]", values.get(i)))
                .toList();
    }

    /** The {@code 0x} is required, since people mean bare digits both ways. */
    public static long hex(String field, String text, int bits) {
        Matcher digits = HEX.matcher(text.strip());
        if (digits.matches()) {
            long value = Long.parseUnsignedLong(digits.group(1), 16);
            if (Long.SIZE - Long.numberOfLeadingZeros(value) <= bits) {
                return value;
            }
        }
        throw Errors.invalid(field, "must be 0x and up to " + bits / 4 + " hexadecimal digits, not '" + text + "'");
    }

    public static PKey pKey(String field, String text) {
        PKey key = new PKey((int) hex(field, text, Short.SIZE));
        if (!key.isValid()) {
            throw Errors.invalid(field, key + " names no partition; use 0x0001 to 0x7fff");
        }
        return key;
    }

    /** A field that may be absent. gRPC lets through times that JSON cannot spell. */
    static Optional<Instant> time(String field, boolean isSet, Timestamp time) {
        if (isSet && !Timestamps.isValid(time)) {
            throw Errors.invalid(field, "must be a time from the years 1 to 9999");
        }
        return isSet ? Optional.of(Instant.ofEpochSecond(time.getSeconds(), time.getNanos())) : Optional.empty();
    }

    public static Mtu mtu(String field, int bytes) {
        return Mtu.ofBytes(bytes)
                .orElseThrow(() -> Errors.invalid(field, "must be 256, 512, 1024, 2048 or 4096 bytes, not " + bytes));
    }

    public static Rate rate(String field, double gbps) {
        return Rate.ofGbps(gbps)
                .orElseThrow(() -> Errors.invalid(
                        field,
                        Arrays.stream(Rate.values())
                                .map(rate -> rate.toString().replace(" Gb/s", ""))
                                .collect(joining(", ", "must be one of ", " Gb/s, not " + gbps))));
    }

    /** @param path what comes before {@code engines} and {@code max_vls} in the names of the fields */
    static RoutingPolicy policy(RoutingPolicy present, String path, List<String> engines, @Nullable Integer maxVls) {
        RoutingPolicy policy =
                engines.isEmpty() ? present : Errors.checking(path + "engines", () -> present.withEngines(engines));
        return maxVls == null ? policy : Errors.checking(path + "max_vls", () -> policy.withMaxVls(maxVls));
    }

    public static int serviceLevel(String field, int sl) {
        return Errors.inRange(field, sl, 0, SlToVlMap.SERVICE_LEVELS - 1);
    }
}
