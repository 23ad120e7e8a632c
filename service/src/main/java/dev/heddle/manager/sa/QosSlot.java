package dev.heddle.manager.sa;

import static dev.heddle.manager.sa.InventoryRecords.portsBehind;
import static dev.heddle.manager.sa.TableRecords.numbers;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.ib.sa.SlToVlRecord;
import dev.heddle.ib.sa.VlArbitrationRecord;
import dev.heddle.ib.transport.Request;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.PortQos;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One SL2VL table or arbitration block that a query asks for.
 *
 * @param known its record, if the snapshot has the table
 * @param read the Get that fetches the table otherwise
 * @param fromAnswer makes the record from the response to that
 */
record QosSlot<A extends Attribute<A>>(
        Place place, Optional<A> known, Supplier<Request> read, Function<Mad, A> fromAnswer) {
    /** Names a table within the subnet. */
    record Place(Lid lid, int attributeId, int modifier) {}

    private static final int ARBITRATION_BLOCKS = 4;

    /** An adapter has one table, which goes by input and output port 0. */
    static Stream<QosSlot<SlToVlRecord>> vls(Query query) {
        Template<SlToVlRecord> asked = query.template(SlToVlRecord.TYPE, SlToVlRecord.COMPONENTS);
        return ports(query, asked, SlToVlRecord.LID)
                .filter(owner -> owner.port().info().has(Capability.SL_MAPPING))
                .flatMap(owner -> !owner.node().isSwitch()
                        ? Stream.of(vls(owner, owner.port(), 0, 0))
                        : portsBehind(owner)
                                .filter(out -> asked.allows(SlToVlRecord.OUTPUT_PORT, out.number()))
                                .flatMap(out -> numbers(
                                                asked,
                                                SlToVlRecord.INPUT_PORT,
                                                owner.node().info().numPorts() + 1)
                                        .map(in -> vls(owner, out, in, out.number()))));
    }

    /** An adapter's LID names its port, so the port number in a query counts only on a switch. */
    static Stream<QosSlot<VlArbitrationRecord>> arbitration(Query query) {
        Template<VlArbitrationRecord> asked = query.template(VlArbitrationRecord.TYPE, VlArbitrationRecord.COMPONENTS);
        return ports(query, asked, VlArbitrationRecord.LID)
                .flatMap(owner -> portsBehind(owner)
                        .filter(port ->
                                !owner.node().isSwitch() || asked.allows(VlArbitrationRecord.PORT, port.number()))
                        .flatMap(port -> IntStream.rangeClosed(1, ARBITRATION_BLOCKS)
                                .filter(block -> asked.allows(VlArbitrationRecord.BLOCK, block))
                                .mapToObj(block -> arbitration(owner, port, block))));
    }

    private static <A extends Attribute<A>> Stream<Endpoint> ports(Query query, Template<A> asked, Field<A> lid) {
        return InventoryRecords.named(query, asked, lid).stream().filter(query.requester()::sees);
    }

    private static QosSlot<SlToVlRecord> vls(Endpoint owner, FabricPort port, int input, int output) {
        Optional<SlToVlTable> known = Optional.ofNullable(port.qos())
                .map(PortQos::slToVl)
                .filter(tables -> input < tables.size())
                .map(tables -> tables.get(input));
        return of(
                owner,
                SlToVlTable.TYPE,
                SlToVlTable.modifier(input, output),
                known,
                table -> SlToVlRecord.of(owner.lid(), input, output, table));
    }

    /** A block beyond the end of the port's table gives no VL a turn, and a port may refuse to be asked for it. */
    private static QosSlot<VlArbitrationRecord> arbitration(Endpoint owner, FabricPort port, int block) {
        boolean high = block >= VlArbitrationBlock.FIRST_HIGH_BLOCK;
        int capacity = port.info().get(high ? PortInfo.VL_ARBITRATION_HIGH_CAP : PortInfo.VL_ARBITRATION_LOW_CAP);
        int firstEntry = (block - (high ? VlArbitrationBlock.FIRST_HIGH_BLOCK : VlArbitrationBlock.FIRST_LOW_BLOCK))
                * VlArbitrationBlock.ENTRIES;
        Optional<VlArbitrationBlock> known = Optional.ofNullable(port.qos())
                .map(qos -> qos.arbitration().get(block))
                .or(() -> firstEntry < capacity ? Optional.empty() : Optional.of(VlArbitrationBlock.TYPE.zero()));
        int modifier = VlArbitrationBlock.modifier(owner.node().isSwitch() ? port.number() : 0, block);
        return of(
                owner,
                VlArbitrationBlock.TYPE,
                modifier,
                known,
                entries -> VlArbitrationRecord.of(owner.lid(), port.number(), block, entries));
    }

    private static <T extends Attribute<T>, A extends Attribute<A>> QosSlot<A> of(
            Endpoint owner, AttributeType<T> type, int modifier, Optional<T> known, Function<T, A> toRecord) {
        return new QosSlot<>(
                new Place(owner.lid(), type.id(), modifier),
                known.map(toRecord),
                () -> Request.get(owner.lid(), type, modifier)
                        .withMKey(owner.port().info().get(PortInfo.M_KEY)),
                answer -> toRecord.apply(answer.attribute(type)));
    }
}
