package dev.heddle.manager.sa;

import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.ib.sa.VlArbitrationRecord;
import dev.heddle.manager.event.EventType;
import java.util.function.Consumer;

/** Chooses the code that answers a request. */
final class Responder {
    private static final int OPTIONAL_RECORDS = 1 << 8;
    private static final int MULTICAST = 1 << 9;
    private static final int MULTI_PATH = 1 << 10;
    private static final int CAPABILITY_MASK_MATCH = 1 << 13;

    private static final int MULTICAST_FDB_TOP = 1 << 3;
    private static final int ALIAS_GUIDS = 1 << 5;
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
                            | ALIAS_GUIDS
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

    private final SaContext subnet;
    private final MemberRecords members;
    private final ServiceRecords services;
    private final GuidRecords guids;
    private final SaCounters counters;
    private final Subscriptions subscriptions;
    private final Searches searches;
    private final QosReads qos;

    Responder(
            SaContext subnet,
            Subscriptions subscriptions,
            GroupQuota quota,
            PortLimits limits,
            Searches searches,
            QosReads qos,
            Ticker ticker) {
        this.searches = searches;
        this.qos = qos;
        this.subnet = subnet;
        this.members = new MemberRecords(
                subnet.membership(), quota, new RefusalEvents(EventType.JOIN_REFUSED, subnet.events(), ticker));
        this.services = new ServiceRecords(subnet.directory(), limits);
        this.guids = new GuidRecords(subnet, new RefusalEvents(EventType.ALIAS_REFUSED, subnet.events(), ticker));
        this.counters = limits.counters();
        this.subscriptions = subscriptions;
    }

    void begin(RecordKind kind, Query query) {
        Consumer<Search<?>> run = search -> searches.start(query.incoming(), search);
        switch (kind) {
            case CLASS_PORT_INFO -> run.accept(Search.of(CLASS_PORT_INFO));
            case PATH -> run.accept(PathRecords.find(query, subnet.membership().groups()));
            case MULTI_PATH -> run.accept(PathRecords.findBetweenSets(query));
            case MULTICAST_MEMBER -> run.accept(members.serve(query));
            case SERVICE -> run.accept(services.serve(query));
            case INFORM_INFO -> run.accept(subscriptions.set(query));
            case SUBSCRIPTION -> run.accept(subscriptions.find(query));
            case NODE -> run.accept(InventoryRecords.nodes(query));
            case PORT_INFO -> run.accept(InventoryRecords.ports(query));
            case LINK -> run.accept(InventoryRecords.links(query));
            case GUID_INFO ->
                guids.serve(query)
                        .ifPresentOrElse(run, () -> counters.count(SaCounters.RequestOutcome.DROPPED_FOREIGN_PORT));
            case SM_INFO ->
                run.accept(InventoryRecords.managers(query, subnet.managers().get()));
            case SWITCH_INFO -> run.accept(TableRecords.switches(query));
            case LFT -> run.accept(TableRecords.linear(query));
            case MFT -> run.accept(TableRecords.multicast(query));
            case P_KEY_TABLE -> run.accept(TableRecords.pKeys(query));
            case SL_TO_VL -> qos.start(query.incoming(), SlToVlRecord.TYPE, QosSlot.vls(query));
            case VL_ARBITRATION -> qos.start(query.incoming(), VlArbitrationRecord.TYPE, QosSlot.arbitration(query));
        }
    }
}
