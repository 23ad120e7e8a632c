package dev.heddle.fuzz;

import dev.heddle.ib.congestion.CaCongestionSetting;
import dev.heddle.ib.congestion.CongestionControlTable;
import dev.heddle.ib.congestion.CongestionInfo;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.MlnxAdaptiveRoutingInfo;
import dev.heddle.ib.mad.MlnxExtendedPortInfo;
import dev.heddle.ib.mad.MlnxGeneralInfo;
import dev.heddle.ib.mad.MlnxPrivateLftInfo;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.perf.FecCounters;
import dev.heddle.ib.perf.NarrowCounters;
import dev.heddle.ib.perf.Perf;
import dev.heddle.ib.perf.PerfCapabilities;
import dev.heddle.ib.perf.WideCounters;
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
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.ServiceRecord;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.ib.sa.SmInfoRecord;
import dev.heddle.ib.sa.SwitchInfoRecord;
import dev.heddle.ib.sa.VlArbitrationRecord;
import dev.heddle.manager.election.StoreTag;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Any bytes, read as a MAD and as every attribute, may raise {@link MalformedMadException} and nothing else. */
public final class MadTarget {
    /** Just past an SMP's SMInfo. */
    private static final int CUT_SHORT = 88;

    static final List<AttributeType<?>> SMP_TYPES = List.of(
            NodeInfo.TYPE,
            NodeDescription.TYPE,
            SwitchInfo.TYPE,
            PortInfo.TYPE,
            MlnxExtendedPortInfo.TYPE,
            MlnxGeneralInfo.TYPE,
            MlnxAdaptiveRoutingInfo.TYPE,
            MlnxPrivateLftInfo.TYPE,
            GuidInfo.TYPE,
            LftBlock.TYPE,
            MftBlock.TYPE,
            PKeyBlock.TYPE,
            SlToVlTable.TYPE,
            VlArbitrationBlock.TYPE,
            SmInfo.TYPE,
            Notice.TYPE);
    static final List<AttributeType<?>> SA_TYPES = List.of(
            ClassPortInfo.TYPE,
            PathRecord.TYPE,
            MultiPathRecord.TYPE,
            McMemberRecord.TYPE,
            ServiceRecord.TYPE,
            InformInfo.TYPE,
            InformInfoRecord.TYPE,
            NodeRecord.TYPE,
            PortInfoRecord.TYPE,
            LinkRecord.TYPE,
            SwitchInfoRecord.TYPE,
            LftRecord.TYPE,
            MftRecord.TYPE,
            PKeyTableRecord.TYPE,
            SlToVlRecord.TYPE,
            VlArbitrationRecord.TYPE,
            GuidInfoRecord.TYPE,
            SmInfoRecord.TYPE);
    static final List<AttributeType<?>> TYPES = Stream.of(
                    SMP_TYPES,
                    SA_TYPES,
                    List.<AttributeType<?>>of(NarrowCounters.TYPE, WideCounters.TYPE, FecCounters.TYPE),
                    List.<AttributeType<?>>of(
                            CongestionInfo.TYPE,
                            SwitchCongestionSetting.TYPE,
                            CaCongestionSetting.TYPE,
                            CongestionControlTable.TYPE))
            .flatMap(List::stream)
            .toList();

    private MadTarget() {}

    static Stream<byte[]> seeds() {
        Stream<byte[]> whole = Stream.of(
                        SMP_TYPES.stream().map(type -> Smp.get(DirectedPath.of(1, 7), type, 1)),
                        SA_TYPES.stream().map(type -> Sa.request(Method.GET_TABLE, type.zero(), 1)),
                        Stream.of(Perf.readNarrow(1), Perf.readWide(1)))
                .flatMap(mads -> mads.map(Mad::toBytes));
        return whole.flatMap(bytes -> Stream.of(bytes, Arrays.copyOf(bytes, CUT_SHORT)));
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        attempt(() -> {
            Mad mad = Mad.wrap(bytes);
            callAccessors(mad);
            attempt(() -> mad.response(MadStatus.OK));
            attempt(() -> StoreTag.of(mad).ifPresent(MadTarget::callAccessors));
            attempt(() -> callAccessors(PerfCapabilities.of(Perf.redirection(mad))));
            for (AttributeType<?> type : TYPES) {
                attempt(() -> callAccessors(mad.attribute(type)));
                attempt(() -> Sa.records(mad, type).forEach(MadTarget::callAccessors));
            }
        });
    }

    private static void callAccessors(Object value) {
        for (var accessor : value.getClass().getDeclaredMethods()) {
            int modifiers = accessor.getModifiers();
            if (Modifier.isPublic(modifiers) && !Modifier.isStatic(modifiers) && accessor.getParameterCount() == 0) {
                try {
                    accessor.invoke(value);
                } catch (ReflectiveOperationException e) {
                    if (!(e.getCause() instanceof MalformedMadException)) {
                        throw new IllegalStateException(accessor.toString(), e);
                    }
                }
            }
        }
    }

    private static void attempt(Runnable decoding) {
        try {
            decoding.run();
        } catch (MalformedMadException expected) {
            // The one way in which a decoder may refuse.
        }
    }
}
