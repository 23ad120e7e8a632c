package dev.heddle.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.lid.LidAssigner;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LftDumpTest {
    private static final String DUMP_FTS = """
            Unicast lids [0x0-0x40] of switch DR path slid 0; dlid 0; 0,1 guid 0x00000000000000a0 (a):
              Lid  Out   Destination
                   Port     Info
            0x0001 000 : (Switch portguid 0x00000000000000a0: 'a')
            0x003f 012 : (Channel Adapter portguid 0x00000000000000c1: 'h portguid 0x0000000000000bad')
            2 valid lids dumped
            Unicast lids [0x0-0x40] of switch DR path slid 0; dlid 0; 0,1,2 guid 0x00000000000000b0 (b):
            0x0001 003 : (Switch portguid 0x00000000000000a0: 'a')
            1 valid lids dumped
            """;

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void readsBackWhatItWrites(int lmc) throws IOException {
        Topology topology = FabricSpec.parse("fattree2:4").topology();
        LidMap lids = LidAssigner.assign(topology, lmc, Map.of());
        Random random = new Random(lmc);
        Map<Guid, LinearTable> tables = new HashMap<>();
        for (Node sw : topology.switches()) {
            byte[] ports = LinearTable.blank(lids.top().value());
            for (int lid = 1; lid < ports.length; lid++) {
                boolean routed = lid == ports.length - 1 || random.nextInt(8) > 0;
                if (routed && lids.portOf(new Lid(lid)).isPresent()) {
                    ports[lid] = (byte) random.nextInt(UnicastTables.NO_ROUTE);
                }
            }
            tables.put(sw.guid(), new LinearTable(ports));
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();

        LftDumpWriter.write(topology, lids, tables::get, text);
        LftDump dump = LftDumps.parse("text", text.toString(UTF_8));

        assertThat(dump.tables()).isEqualTo(tables);
        assertThat(dump.lids()).isEqualTo(lids);
        assertThat(dump.lmcIn(topology)).isEqualTo(lmc);
        assertThat(dump.omittedLid()).isEmpty();
    }

    @Test
    void noticesTheLidThatDumpFtsDrops() {
        LftDump dump = LftDumps.parse("text", DUMP_FTS);

        assertThat(dump.omittedLid()).hasValue(new Lid(64));
        assertThat(dump.tables().get(new Guid(0xA0)).port(63)).isEqualTo(12);
        assertThat(dump.lids().portOf(new Lid(63))).hasValue(new Guid(0xC1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 valid lids dumped  | ''           | 9 | cut short
            2 valid              | 3 valid      | 6 | has 2 entries
            0x003f               | 0x0001       | 5 | listed twice
            0x003f               | 0x0041       | 5 | above the table's top
            0x003f 012           | 0x003f 300   | 5 | no port 300
            0x003f 012           | 0x003f       | 5 | expected a LID and a port
            0x0001 003           | 0x003f 003   | 8 | on line 5
            0x003f 012           | 003f 012     | 5 | with 0x before it
            000b0                | 000a0        | 7 | already has a table
            """)
    void aFaultNamesItsLine(String right, String wrong, int line, String cause) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> LftDumps.parse("text", DUMP_FTS.replace(right, wrong)))
                .withMessageStartingWith("text, line " + line + ": ")
                .withMessageContaining(cause);
    }
}
