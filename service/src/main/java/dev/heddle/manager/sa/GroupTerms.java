package dev.heddle.manager.sa;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.GroupDefinition;
import dev.heddle.policy.groups.GroupParameters;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What a host's MCMemberRecord demands of a group: for a join, a search, or a group that is to be made. */
final class GroupTerms {
    private static final List<Field<McMemberRecord>> NEEDED_TO_CREATE = List.of(
            McMemberRecord.Q_KEY,
            McMemberRecord.P_KEY,
            McMemberRecord.SL,
            McMemberRecord.FLOW_LABEL,
            McMemberRecord.TRAFFIC_CLASS);

    private final Template<McMemberRecord> asked;
    private final Demand<Mtu> mtu;
    private final Demand<Rate> rate;
    private final Demand<Integer> life;

    GroupTerms(Template<McMemberRecord> asked) {
        this.asked = asked;
        mtu = Demand.mtu(asked, McMemberRecord.MTU_SELECTOR, McMemberRecord.MTU);
        rate = Demand.rate(asked, McMemberRecord.RATE_SELECTOR, McMemberRecord.RATE);
        life = Demand.life(asked, McMemberRecord.PACKET_LIFE_SELECTOR, McMemberRecord.PACKET_LIFE);
    }

    /**
     * The first way in which a group is not what was asked for.
     *
     * @param slInUse the SL that members are told, which the routing may have overruled
     */
    Optional<String> mismatch(GroupDefinition group, int slInUse) {
        return mismatch(group.parameters(), slInUse)
                .or(() -> differs("MLID", McMemberRecord.MLID, group.mlid().value()))
                .or(() -> differs("scope", McMemberRecord.SCOPE, group.scope()));
    }

    /** The first mismatch of a group that has no MLID yet. */
    Optional<String> mismatch(GroupParameters has, int slInUse) {
        if (!mtu.accepts(has.mtu())) {
            return Optional.of("host asks for an MTU of " + mtu + ", group has "
                    + has.mtu().bytes());
        }
        if (!rate.accepts(has.rate())) {
            return Optional.of("host asks for a rate of " + rate + ", group has " + has.rate());
        }
        if (!life.accepts(has.packetLife())) {
            return Optional.of("host asks for a packet life code of " + life + ", group has " + has.packetLife());
        }
        // Hosts name a partition by either of its keys.
        PKey key = new PKey(asked.getOr(McMemberRecord.P_KEY, 0)).isFull()
                ? has.pKey().full()
                : has.pKey().limited();
        return differs("P_Key", McMemberRecord.P_KEY, key.value())
                .or(() -> differs("Q_Key", McMemberRecord.Q_KEY, has.qKey()))
                .or(() -> asked.allows(McMemberRecord.SL, has.sl())
                        ? Optional.empty()
                        : differs("SL", McMemberRecord.SL, slInUse))
                .or(() -> differs("traffic class", McMemberRecord.TRAFFIC_CLASS, has.trafficClass()))
                .or(() -> differs("flow label", McMemberRecord.FLOW_LABEL, has.flowLabel()))
                .or(() -> differs("hop limit", McMemberRecord.HOP_LIMIT, has.hopLimit()));
    }

    /** The parameters of a new group. Where the host leaves a choice, it gets the best that its link can carry. */
    GroupParameters forNewGroup(Endpoint creator) {
        if (!asked.hasAll(NEEDED_TO_CREATE)) {
            throw new SaException(
                    Sa.INSUFFICIENT_COMPONENTS,
                    "the group does not exist, and the request says too little to create it");
        }
        PKey key = new PKey(asked.get(McMemberRecord.P_KEY));
        if (!key.isValid()) {
            throw SaException.invalid("P_Key " + key + " names no partition");
        }
        Applicant link = creator.asApplicant(creator.guid());
        return new GroupParameters(
                key.full(),
                asked.get(McMemberRecord.Q_KEY),
                Demand.bestMtu(mtu, link.mtu())
                        .orElseThrow(() -> SaException.invalid(
                                "link has an MTU of " + link.mtu().bytes() + " bytes, group needs " + mtu)),
                Demand.bestRate(rate, link.rate(), creator::knows)
                        .orElseThrow(
                                () -> SaException.invalid("link runs at " + link.rate() + ", group needs " + rate)),
                asked.get(McMemberRecord.SL),
                asked.get(McMemberRecord.TRAFFIC_CLASS),
                asked.get(McMemberRecord.FLOW_LABEL),
                asked.getOr(McMemberRecord.HOP_LIMIT, 0),
                packetLife());
    }

    /** The acceptable code that is nearest to the default. */
    private int packetLife() {
        return IntStream.rangeClosed(0, McMemberRecord.PACKET_LIFE.max())
                .boxed()
                .filter(life::accepts)
                .min(Comparator.comparingInt(code -> Math.abs(code - GroupParameters.DEFAULT_PACKET_LIFE)))
                .orElseThrow(() -> SaException.invalid("no packet life code is " + life));
    }

    private Optional<String> differs(String name, Field<McMemberRecord> field, int value) {
        return asked.allows(field, value)
                ? Optional.empty()
                : Optional.of("host asks for " + name + " 0x" + Integer.toHexString(asked.get(field)) + ", group has 0x"
                        + Integer.toHexString(value));
    }
}
