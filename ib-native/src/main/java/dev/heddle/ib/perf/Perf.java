package dev.heddle.ib.perf;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import java.util.Set;

/** The requests of performance management. They are LID routed: to a switch's port 0, or to an adapter's own port. */
public final class Perf {
    private Perf() {}

    public static Mad classPortInfo() {
        return request(Method.GET, ClassPortInfo.TYPE.zero());
    }

    public static Mad readNarrow(int port) {
        return request(Method.GET, NarrowCounters.TYPE.zero().with(NarrowCounters.PORT_SELECT, port));
    }

    public static Mad readWide(int port) {
        return request(Method.GET, WideCounters.TYPE.zero().with(WideCounters.PORT_SELECT, port));
    }

    /** On some devices, clearing a narrow traffic counter clears the wide one as well. */
    public static Mad clearNarrow(int port, Set<PortCounter> counters) {
        return request(Method.SET, NarrowCounters.selecting(port, counters));
    }

    public static Mad readFec(int port) {
        return request(Method.GET, FecCounters.TYPE.zero().with(FecCounters.PORT_SELECT, port));
    }

    /** Clears the whole attribute, whose layout could not be told if only a part were. */
    public static Mad clearFec(int port) {
        return request(
                Method.SET,
                FecCounters.TYPE
                        .zero()
                        .edit()
                        .set(FecCounters.PORT_SELECT, port)
                        .set(FecCounters.COUNTER_SELECT, -1L)
                        .build());
    }

    /** Where a response with the redirect status points. It holds a ClassPortInfo, whatever was asked for. */
    public static ClassPortInfo redirection(Mad response) {
        return response.read(ManagementClass.PERFORMANCE.dataOffset(), ClassPortInfo.TYPE);
    }

    private static Mad request(Method method, Attribute<?> value) {
        return Mad.request(ManagementClass.PERFORMANCE, method, value.type().id(), 0)
                .put(ManagementClass.PERFORMANCE.dataOffset(), value)
                .build();
    }
}
