package dev.heddle.policy.groups;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import java.util.Optional;

/** What every member of a group must agree on. {@code packetLife} is a code: 4.096 microseconds times 2 to its power. */
public record GroupParameters(
        PKey pKey,
        int qKey,
        Mtu mtu,
        Rate rate,
        int sl,
        int trafficClass,
        int flowLabel,
        int hopLimit,
        int packetLife) {
    public static final int IPOIB_Q_KEY = 0x0B1B;
    public static final int DEFAULT_PACKET_LIFE = 18;

    /** Those of the default partition's broadcast group, which nearly every port can join. */
    public static final GroupParameters DEFAULT = ipoib(PKey.DEFAULT, Mtu.BYTES_2048, Rate.GBPS_10, 0);

    public GroupParameters {
        if (!pKey.isValid()) {
            throw new IllegalArgumentException("P_Key " + pKey + " names no partition");
        }
        requireWithin("SL", sl, 0xF);
        requireWithin("traffic class", trafficClass, 0xFF);
        requireWithin("flow label", flowLabel, 0xF_FFFF);
        requireWithin("hop limit", hopLimit, 0xFF);
        requireWithin("packet life", packetLife, 0x3F);
    }

    public static GroupParameters ipoib(PKey pKey, Mtu mtu, Rate rate, int sl) {
        return new GroupParameters(pKey.full(), IPOIB_Q_KEY, mtu, rate, sl, 0, 0, 0, DEFAULT_PACKET_LIFE);
    }

    /** With all that Linux copies from a broadcast group into its requests for the partition's other IP groups. */
    GroupParameters following(GroupParameters broadcast) {
        return new GroupParameters(
                pKey,
                broadcast.qKey,
                broadcast.mtu,
                broadcast.rate,
                broadcast.sl,
                broadcast.trafficClass,
                broadcast.flowLabel,
                broadcast.hopLimit,
                packetLife);
    }

    /** With no higher MTU or rate than a port's link can carry. */
    GroupParameters loweredFor(Applicant port) {
        return new GroupParameters(
                pKey,
                qKey,
                mtu.min(port.mtu()),
                rate.min(port.rate()),
                sl,
                trafficClass,
                flowLabel,
                hopLimit,
                packetLife);
    }

    /** Whether a port's link has the MTU and the rate. */
    public boolean isCarriedBy(Applicant port) {
        return equals(loweredFor(port));
    }

    /** Why a port cannot be a member, if it cannot. */
    public Optional<String> objectionTo(Applicant applicant) {
        if (!applicant.isIn(pKey)) {
            return Optional.of("port is not in the group's partition " + pKey.limited());
        }
        if (applicant.mtu().compareTo(mtu) < 0) {
            return Optional.of("link has an MTU of " + applicant.mtu().bytes() + " bytes, group needs " + mtu.bytes());
        }
        if (applicant.rate().compareTo(rate) < 0) {
            return Optional.of("link runs at " + applicant.rate() + ", group needs " + rate);
        }
        return Optional.empty();
    }

    private static void requireWithin(String name, int value, int largest) {
        if (value < 0 || value > largest) {
            throw new IllegalArgumentException(name + " must be between 0 and " + largest + ", not " + value);
        }
    }
}
