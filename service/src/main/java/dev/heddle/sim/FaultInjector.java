package dev.heddle.sim;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import java.time.Duration;
import java.util.Arrays;
import java.util.SplittableRandom;

/** Rolls the dice for {@link Faults}. */
final class FaultInjector {
    private static final int FLOOD = 40;
    private static final long MAX_REQUEST_DELAY = Duration.ofMillis(5).toNanos();
    /** Versions, class, method, status, transaction ID, attribute and modifier. */
    private static final int[] HEADER_BYTES = {0, 1, 2, 3, 5, 12, 17, 23};

    private final SplittableRandom random;
    Faults faults = Faults.NONE;

    FaultInjector(long seed) {
        this.random = new SplittableRandom(seed);
    }

    /** How many times a packet arrives. */
    int copies(Method method) {
        if (method == Method.TRAP) {
            return happens(faults.lostTraps()) ? 0 : happens(faults.floodedTraps()) ? FLOOD : 1;
        }
        double loss = method.isResponse() ? faults.lostReplies() : faults.lostRequests();
        return happens(loss) ? 0 : happens(faults.duplicated()) ? 2 : 1;
    }

    /** Packets have a bounded life, so a request cannot outlast its own timeout; only an answer can be that slow. */
    long delay(Method method) {
        if (!happens(faults.late())) {
            return 0;
        }
        return 1 + random.nextLong(method.isResponse() ? faults.longestDelay().toNanos() + 1 : MAX_REQUEST_DELAY);
    }

    /** CRCs catch noise, so the damage is that of bad firmware: a wrong header, or an attribute of impossible values. */
    byte[] garble(Mad mad) {
        byte[] bytes = mad.toBytes();
        if (!happens(faults.garbled())) {
            return bytes;
        }
        boolean hasImpossibleValues = mad.managementClass().isSmp()
                && mad.method() == Method.GET_RESPONSE
                && (mad.carries(NodeInfo.TYPE) || mad.carries(PortInfo.TYPE) || mad.carries(SmInfo.TYPE));
        if (hasImpossibleValues && random.nextBoolean()) {
            Arrays.fill(bytes, Smp.DATA.start(), Smp.DATA.start() + Smp.DATA.length(), (byte) 0xFF);
        } else {
            bytes[HEADER_BYTES[random.nextInt(HEADER_BYTES.length)]] ^= (byte) (0x40 | random.nextInt(0x40));
        }
        return bytes;
    }

    private boolean happens(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }
}
