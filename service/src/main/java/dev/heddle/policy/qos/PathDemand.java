package dev.heddle.policy.qos;

import dev.heddle.ib.PKey;
import dev.heddle.policy.services.ServiceId;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** What a path query names beside its two ends, as far as rules can match it. Each part may be absent. */
public record PathDemand(
        @Nullable ServiceId service,
        OptionalInt qosClass,
        @Nullable PKey pKey) {
    public static final int MAX_QOS_CLASS = 0xFFF;
    public static final PathDemand NONE = in(PKey.NONE);

    /** @param key {@link PKey#NONE} for a query that names nothing */
    public static PathDemand in(PKey key) {
        return new PathDemand(null, OptionalInt.empty(), key.isValid() ? key : null);
    }

    public PathDemand forService(ServiceId id) {
        return new PathDemand(id, qosClass, pKey);
    }
}
