package dev.heddle.model;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.Smp;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.topology.Port;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.PortSelector;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Short ways for tests to make and read values. */
public final class Values {
    private Values() {}

    public static PortSet portSet(int... numbers) {
        BitSet ports = new BitSet();
        IntStream.of(numbers).forEach(ports::set);
        return PortSet.of(ports);
    }

    public static Member member(Guid port, Access access) {
        return Member.of(new PortSelector.Port(port), access);
    }

    public static Port withLid(Port port, Lid lid, int lmc) {
        return new Port(
                port.number(),
                port.guid(),
                lid,
                lmc,
                port.mtuCap(),
                port.virtualLanes(),
                port.width(),
                port.speed(),
                port.peer());
    }

    public static SlToVlTable slToVl(IntUnaryOperator vlOfSl) {
        Editor<SlToVlTable> table = SlToVlTable.TYPE.zero().edit();
        for (int sl = 0; sl < SlToVlTable.SERVICE_LEVELS; sl++) {
            table.set(SlToVlTable.VL.element(sl), vlOfSl.applyAsInt(sl));
        }
        return table.build();
    }

    public static Mad lidRoutedSet(Attribute<?> value, int modifier) {
        return Smp.get(value.type(), modifier)
                .edit()
                .set(Mad.METHOD, Method.SET.code())
                .put(Smp.DATA.start(), value)
                .build();
    }

    public static DirectedPath initialPath(Mad smp) {
        return path(smp, Smp.INITIAL_PATH);
    }

    public static DirectedPath returnPath(Mad smp) {
        return path(smp, Smp.RETURN_PATH);
    }

    private static DirectedPath path(Mad smp, Field<Mad> ports) {
        return DirectedPath.of(IntStream.rangeClosed(1, smp.get(Smp.HOP_COUNT))
                .map(hop -> smp.get(ports.element(hop)))
                .toArray());
    }
}
