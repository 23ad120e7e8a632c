package dev.heddle.sa;

import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Ticker;

/** Chooses the code that answers a request. */
final class Responder {
    private static final int OPTIONAL_RECORDS = 1 << 8;
    private static final int MULTICAST = 1 << 9;
    private static final int MULTI_PATH = 1 << 10;
    private static final int CAPABILITY_MASK_MATCH = 1 << 13;

    private static final int MULTICAST_FDB_TOP = 1 << 3;
    private static final int FULL_PORT_INFO_RECORD = 1 << 6;
    private static final int EXTENDED_SPEEDS = 1 << 7;
    private static final int CAPABILITY_MASK_2_MATCH = 1 << 10;
    private static final int SEND_ONLY_FULL_MEMBER = 1 << 12;
    private static final int WIDTH_2X = 1 << 13;
    private static final int SPEED_HDR = 1 << 15;
    private static final int SPEED_NDR = 1 << 17;

    /** About a quarter of a second. */
    private static final int RESPONSE_TIME_CODE = 16;

    private static final ClassPortInfo CLASS_PORT_INFO = ClassPortInfo.TYPE
            .zero()
            .edit()
            .set(ClassPortInfo.BASE_VERSION, 1)
            .set(ClassPortInfo.CLASS_VERSION, ManagementClass.SUBNET_ADMINISTRATION.version())
            .set(ClassPortInfo.CAPABILITY_MASK, OPTIONAL_RECORDS | MULTICAST | MULTI_PATH | CAPABILITY_MASK_MATCH)
            .set(
                    ClassPortInfo.CAPABILITY_MASK_2,
                    MULTICAST_FDB_TOP
                            | FULL_PORT_INFO_RECORD
                            | EXTENDED_SPEEDS
                            | CAPABILITY_MASK_2_MATCH
                            | SEND_ONLY_FULL_MEMBER
                            | WIDTH_2X
                            | SPEED_HDR
                            | SPEED_NDR)
            .set(ClassPortInfo.RESP_TIME_VALUE, RESPONSE_TIME_CODE)
            .set(ClassPortInfo.REDIRECT_QP, 1)
            .set(ClassPortInfo.REDIRECT_Q_KEY, Address.GSI_Q_KEY)
            .set(ClassPortInfo.TRAP_Q_KEY, Address.GSI_Q_KEY)
            .build();

    private final Administered subnet;
    private final MemberRecords members;
    private final ServiceRecords services;
    private final Subscriptions subscriptions;

    Responder(Administered subnet, Subscriptions subscriptions, Ticker ticker) {
        this.subnet = subnet;
        this.members = new MemberRecords(subnet.membership(), new JoinRefusals(subnet.events(), ticker));
        this.services = new ServiceRecords(subnet.directory());
        this.subscriptions = subscriptions;
    }

    Search<?> begin(RecordKind kind, Query query) {
        Method method = query.mad().method();
        return switch (kind) {
            case CLASS_PORT_INFO -> Search.of(CLASS_PORT_INFO);
            case PATH -> PathRecords.find(query, subnet.membership().groups());
            case MULTI_PATH -> PathRecords.findBetweenSets(query);
            case MULTICAST_MEMBER ->
                switch (method) {
                    case SET -> members.join(query);
                    case DELETE -> members.leave(query);
                    default -> members.find(query);
                };
            case SERVICE ->
                switch (method) {
                    case SET -> services.announce(query);
                    case DELETE -> services.withdraw(query);
                    default -> services.find(query);
                };
            case INFORM_INFO -> subscriptions.set(query);
            case SUBSCRIPTION -> subscriptions.find(query);
            case NODE -> InventoryRecords.nodes(query);
            case PORT_INFO -> InventoryRecords.ports(query);
            case LINK -> InventoryRecords.links(query);
            case GUID_INFO -> InventoryRecords.guids(query);
            case SM_INFO -> InventoryRecords.managers(query, subnet.managers().get());
            case SWITCH_INFO -> TableRecords.switches(query);
            case LFT -> TableRecords.linear(query);
            case MFT -> TableRecords.multicast(query);
            case P_KEY_TABLE -> TableRecords.pKeys(query);
            case SL_TO_VL -> TableRecords.lanes(query);
            case VL_ARBITRATION -> TableRecords.arbitration(query);
        };
    }
}
