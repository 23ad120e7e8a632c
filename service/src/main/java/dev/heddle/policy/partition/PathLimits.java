package dev.heddle.policy.partition;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import org.jspecify.annotations.Nullable;

/** The largest MTU and rate that the SA gives to paths in a partition. Either may be absent. They bar no port. */
public record PathLimits(@Nullable Mtu mtu, @Nullable Rate rate) {
    public static final PathLimits NONE = new PathLimits(null, null);

    /** The lower of each. */
    public PathLimits and(PathLimits other) {
        return new PathLimits(mtu == null ? other.mtu : other.cap(mtu), rate == null ? other.rate : other.cap(rate));
    }

    public Mtu cap(Mtu possible) {
        return mtu == null ? possible : possible.min(mtu);
    }

    public Rate cap(Rate possible) {
        return rate == null || possible.compareTo(rate) <= 0 ? possible : rate;
    }
}
