package dev.heddle.manager.sa;

import static dev.heddle.manager.sa.InventoryRecords.byPort;
import static dev.heddle.manager.sa.InventoryRecords.portsBehind;
import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.sa.LftRecord;
import dev.heddle.ib.sa.MftRecord;
import dev.heddle.ib.sa.PKeyTableRecord;
import dev.heddle.ib.sa.SwitchInfoRecord;
import dev.heddle.model.forwarding.PortSet;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The records that show the tables of switches and ports, as those acknowledged them. */
final class TableRecords {
    private TableRecords() {}

    static Search<SwitchInfoRecord> switches(Query query) {
        return byPort(
                query,
                query.template(SwitchInfoRecord.TYPE, SwitchInfoRecord.COMPONENTS),
                SwitchInfoRecord.LID,
                port -> Stream.ofNullable(port.node().forwarding())
                        .map(sw -> SwitchInfoRecord.of(port.lid(), sw.info())));
    }

    static Search<LftRecord> linear(Query query) {
        Template<LftRecord> asked = query.template(LftRecord.TYPE, LftRecord.COMPONENTS);
        return byPort(
                query,
                asked,
                LftRecord.LID,
                port -> Stream.ofNullable(port.node().forwarding())
                        .flatMap(sw -> numbers(asked, LftRecord.BLOCK, sw.lft().blockCount())
                                .map(block ->
                                        LftRecord.of(port.lid(), block, sw.lft().block(block)))));
    }

    static Search<MftRecord> multicast(Query query) {
        Template<MftRecord> asked = query.template(MftRecord.TYPE, MftRecord.COMPONENTS);
        return byPort(
                query,
                asked,
                MftRecord.LID,
                port -> Stream.ofNullable(port.node().forwarding()).flatMap(sw -> {
                    SortedMap<Lid, PortSet> entries = sw.mft().entries();
                    int blocks = entries.isEmpty() ? 0 : MftBlock.blockOf(entries.lastKey()) + 1;
                    int positions = port.node().info().numPorts() / MftBlock.PORTS_PER_POSITION + 1;
                    return numbers(asked, MftRecord.BLOCK, blocks)
                            .flatMap(block -> numbers(asked, MftRecord.POSITION, positions)
                                    .map(position -> MftRecord.of(
                                            port.lid(),
                                            position,
                                            block,
                                            sw.mft().block(position, block))));
                }));
    }

    static Search<PKeyTableRecord> pKeys(Query query) {
        if (!query.trusted()) {
            throw SaException.invalid("P_Key tables are shown only to trusted requests");
        }
        Template<PKeyTableRecord> asked = query.template(PKeyTableRecord.TYPE, PKeyTableRecord.COMPONENTS);
        return byPort(
                query,
                asked,
                PKeyTableRecord.LID,
                endpoint -> portsBehind(endpoint)
                        .flatMap(port -> Stream.ofNullable(port.pKeys()).flatMap(keys -> {
                            int blocks = IntMath.divide(endpoint.node().pKeyCapacity(port), PKeyBlock.ENTRIES, CEILING);
                            return numbers(asked, PKeyTableRecord.BLOCK, blocks)
                                    .map(block -> PKeyTableRecord.of(
                                            endpoint.lid(), port.number(), block, PKeyBlock.of(keys, block)));
                        })));
    }

    /** The numbers below a count that the query allows, so that no record is made only to be thrown away. */
    static <A extends Attribute<A>> Stream<Integer> numbers(Template<A> asked, Field<A> field, int count) {
        return (asked.has(field)
                        ? IntStream.of(asked.get(field)).filter(number -> number < count)
                        : IntStream.range(0, count))
                .boxed();
    }
}
