package dev.heddle.ib.transport;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A MAD that expects an answer.
 *
 * @param timeout the wait for each attempt, or null for the transport's own
 * @param retries the attempts after the first, or null for the transport's own
 */
public record Request(
        Address to,
        Mad mad,
        @Nullable Duration timeout,
        @Nullable Integer retries) {
    public Request(Address to, Mad mad) {
        this(to, mad, null, null);
    }

    public static Request get(DirectedPath path, AttributeType<?> type, int modifier) {
        return new Request(Address.DIRECTED, Smp.get(path, type, modifier));
    }

    public static Request set(DirectedPath path, Attribute<?> value, int modifier) {
        return new Request(Address.DIRECTED, Smp.set(path, value, modifier));
    }

    public static Request get(Lid lid, AttributeType<?> type, int modifier) {
        return new Request(Address.smp(lid), Smp.get(type, modifier));
    }

    public Request withMKey(long mKey) {
        return mad.get(Smp.M_KEY) == mKey ? this : new Request(to, mad.with(Smp.M_KEY, mKey), timeout, retries);
    }

    public Request withRetries(int count) {
        return new Request(to, mad, timeout, count);
    }
}
