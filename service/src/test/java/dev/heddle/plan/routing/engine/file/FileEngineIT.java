package dev.heddle.plan.routing.engine.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.LftDump;
import dev.heddle.format.OpenSmDumps;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.plan.routing.repair.RouteChanges;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OpenSM's tables for a tree are unsound as they are: spines cannot reach each other, or do so in a credit loop. */
class FileEngineIT {
    @ParameterizedTest
    @CsvSource({"ftree, fattree3:8", "ftree, 'fattree2:8,shuffle'", "minhop, fattree3:6"})
    void openSmsAdapterEntriesAreKeptWhetherLoadedOrAdopted(String engine, String spec) throws IOException {
        try (Rig rig = new Rig()) {
            RootedTopology tree = FabricSpec.parse(spec).generate();
            Ibsim ibsim = rig.ibsim(rig.write("tree.topo", TopologyWriter.text(tree)));
            ibsim.openSmOnce("-R", engine, "-D", "0x43");
            for (LftDump dump : List.of(
                    LftDump.read(rig.folder().resolve(OpenSmDumps.LFTS)),
                    LftDump.read(rig.write("dump_fts.out", ibsim.run("dump_fts").ok())))) {
                RoutingPolicy file = Planners.policy("file").withOptions(EngineOptions.NONE.withTables(dump));
                RoutePlan loaded = Planners.of(file).fresh(tree.topology());
                UnicastTables theirs = dump.tablesFor(loaded.routing().tables().destinations());
                RoutePlan adopted = Planners.of(RoutingPolicy.DEFAULT).adopt(theirs, RouteNotes.NONE);

                assertThat(Verifier.verify(theirs, VlAssignment.SINGLE, Scope.ALL_PORTS)
                                .isSound())
                        .isFalse();
                assertThat(loaded.engine()).isEqualTo("file");
                assertThat(RouteChanges.between(theirs, loaded.routing().tables())
                                .forAdapters())
                        .isZero();
                assertThat(RouteChanges.between(theirs, adopted.routing().tables())
                                .forAdapters())
                        .isZero();
            }
        }
    }
}
