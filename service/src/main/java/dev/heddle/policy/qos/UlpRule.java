package dev.heddle.policy.qos;

import com.google.common.base.Ascii;
import dev.heddle.policy.partition.Partition;
import java.util.List;

/**
 * A line of {@code qos-ulps} other than its default.
 *
 * @param values those that follow the words; empty for a form that takes none
 */
public record UlpRule(Form form, NumberRanges values, int sl) {
    private static final long SDP_SERVICES = 0x1_0000;

    /** RDMA-CM's TCP port space, in which RDS and iSER listen. */
    private static final long TCP_SERVICES = 0x106_0000;

    private static final int LAST_PORT = 0xFFFF;
    private static final int RDS_PORT = 18_634;
    private static final int ISER_PORT = 3_260;
    private static final int MAX_DESCRIPTION = 200;

    /** What follows a form's words. */
    enum Values {
        NONE,
        PORTS,
        P_KEYS,
        SERVICE_IDS,
        GUIDS
    }

    /** The lines that OpenSM knows. */
    public enum Form {
        SDP("sdp", Values.NONE),
        SDP_PORTS("sdp, port-num", Values.PORTS),
        RDS("rds", Values.NONE),
        RDS_PORTS("rds, port-num", Values.PORTS),
        ISER("iser", Values.NONE),
        ISER_PORTS("iser, port-num", Values.PORTS),
        SRP_TARGETS("srp, target-port-guid", Values.GUIDS),
        IPOIB("ipoib", Values.NONE),
        IPOIB_KEYS("ipoib, pkey", Values.P_KEYS),
        SERVICES("any, service-id", Values.SERVICE_IDS),
        KEYS("any, pkey", Values.P_KEYS),
        TARGETS("any, target-port-guid", Values.GUIDS),
        SOURCES("any, source-port-guid", Values.GUIDS),
        BOTH_ENDS("any, source-target-port-guid", Values.GUIDS);

        final String words;
        final Values takes;

        Form(String words, Values takes) {
            this.words = words;
            this.takes = takes;
        }
    }

    /** The line up to its colon. */
    String criterion() {
        List<String> list =
                switch (form.takes) {
                    case NONE, PORTS -> values.inDecimal();
                    case P_KEYS -> values.inHex(4);
                    case SERVICE_IDS, GUIDS -> values.inHex(16);
                };
        return (form.words + " " + String.join(", ", list)).strip();
    }

    /** @param group the name of a port group with the values, for the forms that take GUIDs */
    MatchRule asMatchRule(String group) {
        NumberRanges services =
                switch (form) {
                    case SDP -> NumberRanges.of(0, LAST_PORT).shiftedBy(SDP_SERVICES);
                    case SDP_PORTS -> values.shiftedBy(SDP_SERVICES);
                    case RDS -> NumberRanges.of(RDS_PORT, RDS_PORT).shiftedBy(TCP_SERVICES);
                    case ISER -> NumberRanges.of(ISER_PORT, ISER_PORT).shiftedBy(TCP_SERVICES);
                    case RDS_PORTS, ISER_PORTS -> values.shiftedBy(TCP_SERVICES);
                    case SERVICES -> values;
                    default -> NumberRanges.NONE;
                };
        int defaultKey = Partition.DEFAULT_KEY.partition();
        NumberRanges keys =
                switch (form) {
                    case IPOIB -> NumberRanges.of(defaultKey, defaultKey);
                    case IPOIB_KEYS, KEYS -> values;
                    default -> NumberRanges.NONE;
                };
        boolean bySource = form == Form.SOURCES || form == Form.BOTH_ENDS;
        boolean byTarget = form.takes == Values.GUIDS && form != Form.SOURCES;
        return new MatchRule(
                Ascii.truncate(criterion(), MAX_DESCRIPTION, "..."),
                bySource ? List.of(group) : List.of(),
                byTarget ? List.of(group) : List.of(),
                services,
                NumberRanges.NONE,
                keys,
                level());
    }

    QosLevel level() {
        return QosLevel.ofSl("SL" + sl, sl);
    }
}
