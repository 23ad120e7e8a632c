package dev.heddle.ib.transport;

import dev.heddle.ib.mad.Method;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;

/** What a transport has done since it was made. Any thread may read them. */
public final class TransportCounters {
    /** Everything that is counted, apart from sends. */
    public enum Counter {
        /** Responses and requests that arrived. */
        RECEIVED,
        /** Requests that no attempt got an answer to, and RMPP replies that were never acknowledged. */
        TIMED_OUT,
        /** Attempts after a request's first. */
        RETRIED,
        /** MADs that never left this host. */
        SEND_FAILED,
        /** MADs that could not be decoded, or that answered with another attribute than was asked for. */
        MALFORMED,
        /** Responses that nothing waited for, and requests that nothing handles. */
        UNEXPECTED,
        /** Exceptions from handlers and callbacks. */
        HANDLER_FAILED
    }

    private final Map<Counter, LongAdder> counts = adders(Counter.class);
    private final Map<Method, LongAdder> sent = adders(Method.class);

    TransportCounters() {}

    public long get(Counter counter) {
        return adder(counts, counter).sum();
    }

    /** MADs of one method that were sent, in any class, retries included. */
    public long sent(Method method) {
        return adder(sent, method).sum();
    }

    void count(Counter counter) {
        adder(counts, counter).increment();
    }

    void countSent(Method method) {
        adder(sent, method).increment();
    }

    private static <K> LongAdder adder(Map<K, LongAdder> adders, K key) {
        return Objects.requireNonNull(adders.get(key));
    }

    private static <K extends Enum<K>> Map<K, LongAdder> adders(Class<K> keys) {
        Map<K, LongAdder> adders = new EnumMap<>(keys);
        EnumSet.allOf(keys).forEach(key -> adders.put(key, new LongAdder()));
        return adders;
    }
}
