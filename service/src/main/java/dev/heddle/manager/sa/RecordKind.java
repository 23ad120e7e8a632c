package dev.heddle.manager.sa;

import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.GuidInfoRecord;
import dev.heddle.ib.sa.InformInfo;
import dev.heddle.ib.sa.InformInfoRecord;
import dev.heddle.ib.sa.LftRecord;
import dev.heddle.ib.sa.LinkRecord;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.MftRecord;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.NodeRecord;
import dev.heddle.ib.sa.PKeyTableRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.PortInfoRecord;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.ib.sa.SmInfoRecord;
import dev.heddle.ib.sa.SwitchInfoRecord;
import dev.heddle.ib.sa.VlArbitrationRecord;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The attributes that the SA serves, and the methods that each allows. */
public enum RecordKind {
    CLASS_PORT_INFO(ClassPortInfo.TYPE, Method.GET),
    PATH(PathRecord.TYPE, Method.GET, Method.GET_TABLE),
    MULTI_PATH(MultiPathRecord.TYPE, Method.GET_MULTI),
    MULTICAST_MEMBER(McMemberRecord.TYPE, Method.GET, Method.GET_TABLE, Method.SET, Method.DELETE),
    SERVICE(ServiceRecord.TYPE, Method.GET, Method.GET_TABLE, Method.SET, Method.DELETE),
    INFORM_INFO(InformInfo.TYPE, Method.SET),
    SUBSCRIPTION(InformInfoRecord.TYPE, Method.GET, Method.GET_TABLE),
    NODE(NodeRecord.TYPE, Method.GET, Method.GET_TABLE),
    PORT_INFO(PortInfoRecord.TYPE, Method.GET, Method.GET_TABLE),
    LINK(LinkRecord.TYPE, Method.GET, Method.GET_TABLE),
    SWITCH_INFO(SwitchInfoRecord.TYPE, Method.GET, Method.GET_TABLE),
    LFT(LftRecord.TYPE, Method.GET, Method.GET_TABLE),
    MFT(MftRecord.TYPE, Method.GET, Method.GET_TABLE),
    P_KEY_TABLE(PKeyTableRecord.TYPE, Method.GET, Method.GET_TABLE),
    SL_TO_VL(SlToVlRecord.TYPE, Method.GET, Method.GET_TABLE),
    VL_ARBITRATION(VlArbitrationRecord.TYPE, Method.GET, Method.GET_TABLE),
    GUID_INFO(GuidInfoRecord.TYPE, Method.GET, Method.GET_TABLE, Method.SET, Method.DELETE),
    SM_INFO(SmInfoRecord.TYPE, Method.GET, Method.GET_TABLE);

    private static final Map<Integer, RecordKind> BY_ID =
            Arrays.stream(values()).collect(Collectors.toMap(kind -> kind.attributeId, kind -> kind));

    private final int attributeId;
    private final long methods;

    RecordKind(AttributeType<?> type, Method... methods) {
        this.attributeId = type.id();
        this.methods =
                Arrays.stream(methods).mapToLong(method -> 1L << method.code()).sum();
    }

    /** Empty if the attribute is unknown, or does not allow the method. */
    static Optional<RecordKind> of(Mad request) {
        return Optional.ofNullable(BY_ID.get(request.attributeId()))
                .filter(kind -> (kind.methods & 1L << request.method().code()) != 0);
    }
}
