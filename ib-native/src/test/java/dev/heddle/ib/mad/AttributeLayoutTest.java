package dev.heddle.ib.mad;

import static dev.heddle.ib.mad.Hex.assertLayout;
import static dev.heddle.ib.mad.Hex.decode;
import static java.util.Map.entry;

import dev.heddle.ib.sa.McMemberRecord;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The bytes are what libibmad's mad_set_field made of these values, so they owe nothing to our own offsets. */
class AttributeLayoutTest {
    @Test
    void portInfo() {
        PortInfo fixed = decode(PortInfo.TYPE, """
                1122334455667788 fe80000000000001 12340567a651e84a 089a025825131710
                745283454956c808 1015d23901010102 010320d113890abc 0012345604324f1e""");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(PortInfo.M_KEY, 0x1122334455667788L),
                        entry(PortInfo.GID_PREFIX, 0xfe80000000000001L),
                        entry(PortInfo.LID, 0x1234),
                        entry(PortInfo.MASTER_SM_LID, 0x567),
                        entry(PortInfo.CAPABILITY_MASK, 0xa651e84a),
                        entry(PortInfo.DIAG_CODE, 0x89a),
                        entry(PortInfo.M_KEY_LEASE_PERIOD, 600),
                        entry(PortInfo.LOCAL_PORT_NUM, 37),
                        entry(PortInfo.LINK_WIDTH_ENABLED, 19),
                        entry(PortInfo.LINK_WIDTH_SUPPORTED, 23),
                        entry(PortInfo.LINK_WIDTH_ACTIVE, 16),
                        entry(PortInfo.LINK_SPEED_SUPPORTED, 7),
                        entry(PortInfo.PORT_STATE, 4),
                        entry(PortInfo.PHYSICAL_STATE, 5),
                        entry(PortInfo.LINK_DOWN_DEFAULT_STATE, 2),
                        entry(PortInfo.M_KEY_PROTECT_BITS, 2),
                        entry(PortInfo.LMC, 3),
                        entry(PortInfo.LINK_SPEED_ACTIVE, 4),
                        entry(PortInfo.LINK_SPEED_ENABLED, 5),
                        entry(PortInfo.NEIGHBOR_MTU, 4),
                        entry(PortInfo.MASTER_SM_SL, 9),
                        entry(PortInfo.VL_CAP, 5),
                        entry(PortInfo.INIT_TYPE, 6),
                        entry(PortInfo.VL_HIGH_LIMIT, 200),
                        entry(PortInfo.VL_ARBITRATION_HIGH_CAP, 8),
                        entry(PortInfo.VL_ARBITRATION_LOW_CAP, 16),
                        entry(PortInfo.INIT_TYPE_REPLY, 1),
                        entry(PortInfo.MTU_CAP, 5),
                        entry(PortInfo.VL_STALL_COUNT, 6),
                        entry(PortInfo.HOQ_LIFE, 18),
                        entry(PortInfo.OPERATIONAL_VLS, 3),
                        entry(PortInfo.PARTITION_ENFORCEMENT_INBOUND, 1),
                        entry(PortInfo.PARTITION_ENFORCEMENT_OUTBOUND, 0),
                        entry(PortInfo.FILTER_RAW_INBOUND, 0),
                        entry(PortInfo.FILTER_RAW_OUTBOUND, 1),
                        entry(PortInfo.M_KEY_VIOLATIONS, 257),
                        entry(PortInfo.P_KEY_VIOLATIONS, 258),
                        entry(PortInfo.Q_KEY_VIOLATIONS, 259),
                        entry(PortInfo.GUID_CAP, 32),
                        entry(PortInfo.CLIENT_REREGISTER, 1),
                        entry(PortInfo.MULTICAST_P_KEY_TRAP_SUPPRESSION, 2),
                        entry(PortInfo.SUBNET_TIMEOUT, 17),
                        entry(PortInfo.RESP_TIME_VALUE, 19),
                        entry(PortInfo.LOCAL_PHY_ERRORS, 8),
                        entry(PortInfo.OVERRUN_ERRORS, 9),
                        entry(PortInfo.MAX_CREDIT_HINT, 0xabc),
                        entry(PortInfo.LINK_ROUND_TRIP_LATENCY, 0x123456),
                        entry(PortInfo.CAPABILITY_MASK_2, 0x432),
                        entry(PortInfo.LINK_SPEED_EXT_ACTIVE, 4),
                        entry(PortInfo.LINK_SPEED_EXT_SUPPORTED, 15),
                        entry(PortInfo.LINK_SPEED_EXT_ENABLED, 30)));
    }

    @Test
    void switchInfo() {
        SwitchInfo fixed = decode(SwitchInfo.TYPE, "c0000011040002bc 0102039500040020 a800c01f");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(SwitchInfo.LINEAR_FDB_CAP, 0xc000),
                        entry(SwitchInfo.RANDOM_FDB_CAP, 17),
                        entry(SwitchInfo.MULTICAST_FDB_CAP, 1024),
                        entry(SwitchInfo.LINEAR_FDB_TOP, 700),
                        entry(SwitchInfo.DEFAULT_PORT, 1),
                        entry(SwitchInfo.DEFAULT_MULTICAST_PRIMARY_PORT, 2),
                        entry(SwitchInfo.DEFAULT_MULTICAST_NOT_PRIMARY_PORT, 3),
                        entry(SwitchInfo.LIFE_TIME_VALUE, 18),
                        entry(SwitchInfo.PORT_STATE_CHANGE, 1),
                        entry(SwitchInfo.OPTIMIZED_SL_TO_VL_MAPPING, 1),
                        entry(SwitchInfo.LIDS_PER_PORT, 4),
                        entry(SwitchInfo.PARTITION_ENFORCEMENT_CAP, 32),
                        entry(SwitchInfo.INBOUND_ENFORCEMENT_CAP, 1),
                        entry(SwitchInfo.OUTBOUND_ENFORCEMENT_CAP, 0),
                        entry(SwitchInfo.FILTER_RAW_INBOUND_CAP, 1),
                        entry(SwitchInfo.FILTER_RAW_OUTBOUND_CAP, 0),
                        entry(SwitchInfo.ENHANCED_PORT_0, 1),
                        entry(SwitchInfo.MULTICAST_FDB_TOP, 0xc01f)));
    }

    @Test
    void nodeInfo() {
        NodeInfo fixed = decode(NodeInfo.TYPE, """
                010203040002c903 000000010002c903 00000002f002c903 000000030080101b
                000000a1020002c9""");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(NodeInfo.BASE_VERSION, 1),
                        entry(NodeInfo.CLASS_VERSION, 2),
                        entry(NodeInfo.NODE_TYPE, 3),
                        entry(NodeInfo.NUM_PORTS, 4),
                        entry(NodeInfo.SYSTEM_IMAGE_GUID, 0x0002c90300000001L),
                        entry(NodeInfo.NODE_GUID, 0x0002c90300000002L),
                        entry(NodeInfo.PORT_GUID, 0xf002c90300000003L),
                        entry(NodeInfo.PARTITION_CAP, 128),
                        entry(NodeInfo.DEVICE_ID, 0x101b),
                        entry(NodeInfo.REVISION, 0xa1),
                        entry(NodeInfo.LOCAL_PORT_NUM, 2),
                        entry(NodeInfo.VENDOR_ID, 0x2c9)));
    }

    @Test
    void smInfo() {
        SmInfo fixed = decode(SmInfo.TYPE, "0002c90300000011 0000000077665544 00010203e3");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(SmInfo.GUID, 0x0002c90300000011L),
                        entry(SmInfo.SM_KEY, 0x77665544L),
                        entry(SmInfo.ACT_COUNT, 0x10203),
                        entry(SmInfo.PRIORITY, 14),
                        entry(SmInfo.SM_STATE, 3)));
    }

    @Test
    void notice() {
        Notice fixed = decode(Notice.TYPE, "8400000100900009 80050000000a0000 0251486a");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(Notice.IS_GENERIC, 1),
                        entry(Notice.NOTICE_TYPE, 4),
                        entry(Notice.PRODUCER_TYPE, 1),
                        entry(Notice.TRAP_NUMBER, 144),
                        entry(Notice.ISSUER_LID, 9),
                        entry(Notice.TOGGLE, 1),
                        entry(Notice.COUNT, 5),
                        entry(Notice.LID, 10),
                        entry(Notice.CAPABILITY_MASK, 0x251486a)));
    }

    @Test
    void classPortInfo() {
        ClassPortInfo fixed = decode(ClassPortInfo.TYPE, """
                010226020016b912 0000000000000000 0000000000000000 00300000004d8001
                0001020380010000 0000000000000000 0000000000000000 0000000000050006
                0000000700000008""");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(ClassPortInfo.BASE_VERSION, 1),
                        entry(ClassPortInfo.CLASS_VERSION, 2),
                        entry(ClassPortInfo.CAPABILITY_MASK, 0x2602),
                        entry(ClassPortInfo.CAPABILITY_MASK_2, 0xb5c8),
                        entry(ClassPortInfo.RESP_TIME_VALUE, 18),
                        entry(ClassPortInfo.REDIRECT_SL, 3),
                        entry(ClassPortInfo.REDIRECT_LID, 77),
                        entry(ClassPortInfo.REDIRECT_P_KEY, 0x8001),
                        entry(ClassPortInfo.REDIRECT_QP, 0x10203),
                        entry(ClassPortInfo.REDIRECT_Q_KEY, 0x80010000),
                        entry(ClassPortInfo.TRAP_LID, 5),
                        entry(ClassPortInfo.TRAP_P_KEY, 6),
                        entry(ClassPortInfo.TRAP_QP, 7),
                        entry(ClassPortInfo.TRAP_Q_KEY, 8)));
    }

    @Test
    void mlnxExtendedPortInfo() {
        MlnxExtendedPortInfo fixed = decode(MlnxExtendedPortInfo.TYPE, "0000000200000001 0000000000000001");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(MlnxExtendedPortInfo.STATE_CHANGE_ENABLE, 2),
                        entry(MlnxExtendedPortInfo.FDR10_SUPPORTED, 1),
                        entry(MlnxExtendedPortInfo.FDR10_ENABLED, 0),
                        entry(MlnxExtendedPortInfo.FDR10_ACTIVE, 1)));
    }

    @Test
    void mcMemberRecord() {
        McMemberRecord fixed = decode(McMemberRecord.TYPE, """
                0000000000000000 0000000000000000 0000000000000000 0000000000000000
                00000b1bc0010428 800110005abcde00 09800000""");
        assertLayout(
                fixed,
                Map.ofEntries(
                        entry(McMemberRecord.Q_KEY, 0xb1b),
                        entry(McMemberRecord.MLID, 0xc001),
                        entry(McMemberRecord.MTU, 4),
                        entry(McMemberRecord.TRAFFIC_CLASS, 0x28),
                        entry(McMemberRecord.P_KEY, 0x8001),
                        entry(McMemberRecord.RATE, 16),
                        entry(McMemberRecord.SL, 5),
                        entry(McMemberRecord.FLOW_LABEL, 0xabcde),
                        entry(McMemberRecord.JOIN_STATE, 9),
                        entry(McMemberRecord.PROXY_JOIN, 1)));
    }
}
