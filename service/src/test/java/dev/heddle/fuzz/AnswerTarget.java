package dev.heddle.fuzz;

import dev.heddle.ib.mad.Mad;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Each three bytes falsify what the fabric tells a manager: which answer, which byte of its attribute, and its value. */
public final class AnswerTarget {
    private static final int DATA = 64;
    private static final byte[] OWN_ADAPTER_HAS_PORT_ZERO = {0, 36, 0};
    private static final byte[] FOUR_LIES = {10, 3, 1, 20, 17, 1, 30, 32, 1, 40, 43, 1};

    private AnswerTarget() {}

    /** Every answer of a bring-up in turn, in the bytes that hold types, capacities, addresses and states. */
    static Stream<byte[]> seeds() {
        return Stream.concat(
                Stream.of(OWN_ADAPTER_HAS_PORT_ZERO, FOUR_LIES),
                IntStream.range(0, 80).mapToObj(answer -> new byte[] {
                    (byte) answer, (byte) (answer % 2 * 16), (byte) 0xC0, (byte) answer, (byte) (32 + answer % 10), 0
                }));
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        AtomicInteger answers = new AtomicInteger();
        new TamperedManager(mad -> {
                    int answer = answers.getAndIncrement();
                    for (int i = 0; i + 2 < bytes.length && mad.length == Mad.SIZE; i += 3) {
                        if (Byte.toUnsignedInt(bytes[i]) == answer) {
                            mad[DATA + (bytes[i + 1] & 0x3F)] = bytes[i + 2];
                        }
                    }
                })
                .runFor(Duration.ofMillis(300));
    }
}
