package dev.heddle.plan.routing.engine.file;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static dev.heddle.plan.routing.Samples.soundly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.LftDump;
import dev.heddle.format.OpenSmDumps;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.plan.routing.engine.updown.DownUpEngine;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileEngineTest {
    private static final Topology TREE = generate("fattree3:4,shuffle");

    @TempDir
    Path folder;

    private final UnicastTables tables = soundly(new DownUpEngine(), TREE).tables();

    private LftDump saved(byte[][] rows) throws IOException {
        LidMap lids = LidAssigner.assign(TREE, 0, Map.of());
        new OpenSmDumps(new UnicastTables(tables.destinations(), rows), VlAssignment.SINGLE, lids, List.of())
                .writeTo(folder);
        return LftDump.read(folder.resolve(OpenSmDumps.LFTS));
    }

    @Test
    void loadsEveryEntry() throws IOException {
        assertThat(rows(soundly(new FileEngine(saved(rows(tables))), TREE).tables()))
                .isDeepEqualTo(rows(tables));
    }

    @Test
    void aForwardingLoopInTheFileIsRefusedWithItsWitness() throws IOException {
        int host = tables.destinations()
                .indexOf(
                        TREE.nodes().get(TREE.nodes().size() - 1).ports().get(0).guid());
        int source = 0;
        while (tables.destinations().adapterCount(source) == 0
                || source == tables.destinations().switchOf(host)) {
            source++;
        }
        int back = tables.graph().reverse(tables.channel(source, host));
        byte[][] rows = rows(tables);
        rows[tables.graph().source(back)][host] = (byte) tables.graph().port(back);

        RoutePlan plan = Planners.of(Planners.policy("file").withOptions(EngineOptions.NONE.withTables(saved(rows))))
                .fresh(TREE);

        assertThat(plan.engine()).isEqualTo("ftree");
        assertThat(plan.refusals().get(0).verdict().totals().forwardingLoops()).isEqualTo(1);
    }

    @Test
    void saysWhatDoesNotFit() throws IOException {
        FileEngine engine = new FileEngine(saved(rows(tables)));
        assertThatThrownBy(() -> soundly(new FileEngine(null), TREE)).hasMessageContaining("--lfts-file");
        assertThatThrownBy(() -> soundly(engine, generate("fattree3:8"))).hasMessageContaining("another fabric");
        assertThatThrownBy(() -> soundly(engine, Samples.task(TREE, 1, 1))).hasMessageContaining("LMC 0, not 1");
    }
}
