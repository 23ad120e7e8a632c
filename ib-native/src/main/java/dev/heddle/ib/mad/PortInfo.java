package dev.heddle.ib.mad;

import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import java.util.List;

/** A port's addresses, state and link parameters. The modifier is the port number. */
public final class PortInfo extends Attribute<PortInfo> {
    public static final AttributeType<PortInfo> TYPE = new AttributeType<>("PortInfo", 0x15, 64, PortInfo::new);

    public static final LongField<PortInfo> M_KEY = new LongField<>(0);
    public static final LongField<PortInfo> GID_PREFIX = new LongField<>(8);
    public static final Field<PortInfo> LID = Field.bytes(16, 2);
    public static final Field<PortInfo> MASTER_SM_LID = Field.bytes(18, 2);
    public static final Field<PortInfo> CAPABILITY_MASK = Field.bytes(20, 4);
    public static final Field<PortInfo> DIAG_CODE = Field.bytes(24, 2);
    public static final Field<PortInfo> M_KEY_LEASE_PERIOD = Field.bytes(26, 2);
    public static final Field<PortInfo> LOCAL_PORT_NUM = Field.bytes(28, 1);
    public static final Field<PortInfo> LINK_WIDTH_ENABLED = Field.bytes(29, 1);
    public static final Field<PortInfo> LINK_WIDTH_SUPPORTED = Field.bytes(30, 1);
    public static final Field<PortInfo> LINK_WIDTH_ACTIVE = Field.bytes(31, 1);
    public static final Field<PortInfo> LINK_SPEED_SUPPORTED = Field.masked(32, 0xF0);
    public static final Field<PortInfo> PORT_STATE = Field.masked(32, 0x0F);
    public static final Field<PortInfo> PHYSICAL_STATE = Field.masked(33, 0xF0);
    public static final Field<PortInfo> LINK_DOWN_DEFAULT_STATE = Field.masked(33, 0x0F);
    public static final Field<PortInfo> M_KEY_PROTECT_BITS = Field.masked(34, 0xC0);
    public static final Field<PortInfo> LMC = Field.masked(34, 0x07);
    public static final Field<PortInfo> LINK_SPEED_ACTIVE = Field.masked(35, 0xF0);
    public static final Field<PortInfo> LINK_SPEED_ENABLED = Field.masked(35, 0x0F);
    public static final Field<PortInfo> NEIGHBOR_MTU = Field.masked(36, 0xF0);
    public static final Field<PortInfo> MASTER_SM_SL = Field.masked(36, 0x0F);
    public static final Field<PortInfo> VL_CAP = Field.masked(37, 0xF0);
    public static final Field<PortInfo> INIT_TYPE = Field.masked(37, 0x0F);
    public static final Field<PortInfo> VL_HIGH_LIMIT = Field.bytes(38, 1);
    public static final Field<PortInfo> VL_ARBITRATION_HIGH_CAP = Field.bytes(39, 1);
    public static final Field<PortInfo> VL_ARBITRATION_LOW_CAP = Field.bytes(40, 1);
    public static final Field<PortInfo> INIT_TYPE_REPLY = Field.masked(41, 0xF0);
    public static final Field<PortInfo> MTU_CAP = Field.masked(41, 0x0F);
    public static final Field<PortInfo> VL_STALL_COUNT = Field.masked(42, 0xE0);
    public static final Field<PortInfo> HOQ_LIFE = Field.masked(42, 0x1F);
    public static final Field<PortInfo> OPERATIONAL_VLS = Field.masked(43, 0xF0);
    public static final Field<PortInfo> PARTITION_ENFORCEMENT_INBOUND = Field.masked(43, 0x08);
    public static final Field<PortInfo> PARTITION_ENFORCEMENT_OUTBOUND = Field.masked(43, 0x04);
    public static final Field<PortInfo> FILTER_RAW_INBOUND = Field.masked(43, 0x02);
    public static final Field<PortInfo> FILTER_RAW_OUTBOUND = Field.masked(43, 0x01);
    public static final Field<PortInfo> M_KEY_VIOLATIONS = Field.bytes(44, 2);
    public static final Field<PortInfo> P_KEY_VIOLATIONS = Field.bytes(46, 2);
    public static final Field<PortInfo> Q_KEY_VIOLATIONS = Field.bytes(48, 2);
    public static final Field<PortInfo> GUID_CAP = Field.bytes(50, 1);
    public static final Field<PortInfo> CLIENT_REREGISTER = Field.masked(51, 0x80);
    public static final Field<PortInfo> MULTICAST_P_KEY_TRAP_SUPPRESSION = Field.masked(51, 0x60);
    public static final Field<PortInfo> SUBNET_TIMEOUT = Field.masked(51, 0x1F);
    public static final Field<PortInfo> RESP_TIME_VALUE = Field.masked(52, 0x1F);
    public static final Field<PortInfo> LOCAL_PHY_ERRORS = Field.masked(53, 0xF0);
    public static final Field<PortInfo> OVERRUN_ERRORS = Field.masked(53, 0x0F);
    public static final Field<PortInfo> MAX_CREDIT_HINT = Field.bytes(54, 2);
    public static final Field<PortInfo> LINK_SPEED_EXT_2_ACTIVE = Field.masked(56, 0x60);
    public static final Field<PortInfo> LINK_SPEED_EXT_2_SUPPORTED = Field.masked(56, 0x18);
    public static final Field<PortInfo> LINK_SPEED_EXT_2_ENABLED = Field.masked(56, 0x07);
    public static final Field<PortInfo> LINK_ROUND_TRIP_LATENCY = Field.bytes(57, 3);
    public static final Field<PortInfo> CAPABILITY_MASK_2 = Field.bytes(60, 2);
    public static final Field<PortInfo> LINK_SPEED_EXT_ACTIVE = Field.masked(62, 0xF0);
    public static final Field<PortInfo> LINK_SPEED_EXT_SUPPORTED = Field.masked(62, 0x0F);
    public static final Field<PortInfo> LINK_SPEED_EXT_ENABLED = Field.masked(63, 0x1F);

    public static final int MAX_DATA_VLS = 15;

    private static final int EXTENDED_SPEEDS_UNDERSTOOD = 1 << 31;
    private static final int MAX_DATA_VLS_CODE = 5;
    private static final List<LinkWidth> WIDTHS = List.of(LinkWidth.values());

    private PortInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** Only a port with {@link Capability#EXTENDED_SPEEDS} accepts a modifier that claims to understand them. */
    public static int modifier(int port, boolean extendedSpeeds) {
        return extendedSpeeds ? port | EXTENDED_SPEEDS_UNDERSTOOD : port;
    }

    public static int portOf(int modifier) {
        return modifier & ~EXTENDED_SPEEDS_UNDERSTOOD;
    }

    /** The code of VLCap and OperationalVLs for the most data VLs that do not exceed {@code count}. */
    public static int vlCode(int count) {
        return count >= MAX_DATA_VLS
                ? MAX_DATA_VLS_CODE
                : Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(count, 1));
    }

    /** The 1, 2, 4, 8 or 15 data VLs of a code; 1 for a code that means nothing. */
    public static int vlCount(int code) {
        return code < 1 || code > MAX_DATA_VLS_CODE ? 1 : Math.min(1 << (code - 1), MAX_DATA_VLS);
    }

    /** This value as the basis of a Set: it asks for no change of state, and does not echo ClientReregister. */
    public PortInfo forSet() {
        return edit().set(PORT_STATE, 0)
                .set(PHYSICAL_STATE, 0)
                .set(CLIENT_REREGISTER, false)
                .build();
    }

    public Lid lid() {
        return new Lid(get(LID));
    }

    public Lid masterSmLid() {
        return new Lid(get(MASTER_SM_LID));
    }

    public int lmc() {
        return get(LMC);
    }

    /** Throws on a code without a name. The state of a base switch port 0 means nothing, so do not ask for it. */
    public PortState state() {
        return PortState.ofCode(get(PORT_STATE));
    }

    public PhysicalState physicalState() {
        return PhysicalState.ofCode(get(PHYSICAL_STATE));
    }

    /** The smallest MTU stands in for a code that means nothing. */
    public Mtu mtuCap() {
        return Mtu.ofCode(get(MTU_CAP)).orElse(Mtu.BYTES_256);
    }

    public Mtu neighborMtu() {
        return Mtu.ofCode(get(NEIGHBOR_MTU)).orElse(Mtu.BYTES_256);
    }

    /** The number of data VLs that the port offers. */
    public int vlCap() {
        return vlCount(get(VL_CAP));
    }

    /** The number of data VLs in use. */
    public int operationalVls() {
        return vlCount(get(OPERATIONAL_VLS));
    }

    public boolean has(Capability capability) {
        int second = (get(CAPABILITY_MASK) & Capability.CAPABILITY_MASK_2.mask()) == 0 ? 0 : get(CAPABILITY_MASK_2);
        return (get(CAPABILITY_MASK) & capability.mask()) != 0 || (second & capability.mask2()) != 0;
    }

    public PortInfo with(Capability capability) {
        int first = capability.mask2() == 0 ? capability.mask() : Capability.CAPABILITY_MASK_2.mask();
        return edit().set(CAPABILITY_MASK, get(CAPABILITY_MASK) | first)
                .set(CAPABILITY_MASK_2, get(CAPABILITY_MASK_2) | capability.mask2())
                .build();
    }

    /** The active width; 1x if the port names none, as one that is down may. */
    public LinkWidth width() {
        return widest(get(LINK_WIDTH_ACTIVE));
    }

    public LinkWidth widestSupported() {
        return widest(get(LINK_WIDTH_SUPPORTED));
    }

    /**
     * The active speed; SDR if the port names none. FDR10 shows as QDR: see {@link MlnxExtendedPortInfo}.
     *
     * @param capabilities port 0's PortInfo on a switch, and this one elsewhere
     */
    public LinkSpeed speed(PortInfo capabilities) {
        return fastest(capabilities, LINK_SPEED_EXT_2_ACTIVE, LINK_SPEED_EXT_ACTIVE, LINK_SPEED_ACTIVE);
    }

    public LinkSpeed fastestSupported(PortInfo capabilities) {
        return fastest(capabilities, LINK_SPEED_EXT_2_SUPPORTED, LINK_SPEED_EXT_SUPPORTED, LINK_SPEED_SUPPORTED);
    }

    /** Sets the three fields that together name the active speed, but not the capabilities that they need. */
    public PortInfo withSpeed(LinkSpeed speed) {
        int basic =
                switch (speed) {
                    case SDR -> 1;
                    case DDR -> 2;
                    default -> 4;
                };
        int extended =
                switch (speed) {
                    case FDR -> 1;
                    case EDR -> 2;
                    case HDR -> 4;
                    case NDR, XDR -> 8;
                    default -> 0;
                };
        return edit().set(LINK_SPEED_ACTIVE, basic)
                .set(LINK_SPEED_EXT_ACTIVE, extended)
                .set(LINK_SPEED_EXT_2_ACTIVE, speed == LinkSpeed.XDR)
                .build();
    }

    private static LinkWidth widest(int codes) {
        for (int i = WIDTHS.size() - 1; i > 0; i--) {
            if ((codes & WIDTHS.get(i).code()) != 0) {
                return WIDTHS.get(i);
            }
        }
        return LinkWidth.X1;
    }

    private LinkSpeed fastest(
            PortInfo capabilities, Field<PortInfo> extended2, Field<PortInfo> extended, Field<PortInfo> basic) {
        if (capabilities.has(Capability.EXTENDED_SPEEDS_2) && (get(extended2) & 1) != 0) {
            return LinkSpeed.XDR;
        }
        if (capabilities.has(Capability.EXTENDED_SPEEDS) && isSet(extended)) {
            return switch (Integer.highestOneBit(get(extended))) {
                case 8 -> LinkSpeed.NDR;
                case 4 -> LinkSpeed.HDR;
                case 2 -> LinkSpeed.EDR;
                default -> LinkSpeed.FDR;
            };
        }
        return switch (Integer.highestOneBit(get(basic) & 7)) {
            case 4 -> LinkSpeed.QDR;
            case 2 -> LinkSpeed.DDR;
            default -> LinkSpeed.SDR;
        };
    }

    @Override
    protected PortInfo withoutSecrets() {
        return with(M_KEY, 0);
    }
}
