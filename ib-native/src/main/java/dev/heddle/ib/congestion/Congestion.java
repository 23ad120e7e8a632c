package dev.heddle.ib.congestion;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;

/** The requests of congestion control. They are LID routed: to a switch's port 0, or to an adapter's own port. */
public final class Congestion {
    public static final LongField<Mad> CC_KEY = new LongField<>(24);

    private Congestion() {}

    public static Mad get(AttributeType<?> type, int modifier, long key) {
        return request(Method.GET, type.zero(), modifier, key);
    }

    public static Mad set(Attribute<?> value, int modifier, long key) {
        return request(Method.SET, value, modifier, key);
    }

    private static Mad request(Method method, Attribute<?> value, int modifier, long key) {
        return Mad.request(
                        ManagementClass.CONGESTION_CONTROL, method, value.type().id(), modifier)
                .set(CC_KEY, key)
                .put(ManagementClass.CONGESTION_CONTROL.dataOffset(), value)
                .build();
    }
}
