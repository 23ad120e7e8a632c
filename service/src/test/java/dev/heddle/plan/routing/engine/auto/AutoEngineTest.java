package dev.heddle.plan.routing.engine.auto;

import static dev.heddle.plan.routing.Samples.loads;
import static dev.heddle.plan.routing.Samples.soundly;
import static dev.heddle.plan.routing.Samples.stretch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.analysis.Bisection;
import dev.heddle.format.TopologyReader;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.dor.DimensionOrderEngine;
import dev.heddle.plan.routing.engine.ftree.FatTreeEngine;
import dev.heddle.plan.routing.engine.lash.LashEngine;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import dev.heddle.plan.routing.engine.torus.TorusConfigs;
import dev.heddle.rig.Prerequisites;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AutoEngineTest {
    private static final FatTreeEngine FTREE = new FatTreeEngine(List.of(), List.of(), List.of());
    private static final AutoEngine AUTO = new AutoEngine(FTREE, null);

    private static Topology site(String name) {
        return TopologyReader.read(Prerequisites.siteFile("fabrics/" + name)).topology();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "fattree2:4 | 1 | ftree | is a tree",
                "fattree3:8,fail=0.1,shuffle | 8 | ftree | is a tree",
                "mesh:4x5:2,shuffle | 1 | dor | is a lattice, with one VL",
                "torus:5x5:2 | 8 | torus-2QoS | is a lattice, with 8 VLs",
                "dragonfly:4:2:2 | 1 | nue | is no tree",
                "dragonfly:4:2:2 | 8 | dfsssp | is no tree"
            })
    void recognisesTheFabricAndSaysSo(String spec, int vls, String engine, String reason) {
        Routing routing = soundly(AUTO, Fabrics.task(spec, vls));
        assertThat(routing.rationale().engine()).isEqualTo(engine);
        assertThat(routing.rationale().explanation()).startsWith("Chose " + engine + ", as the fabric " + reason);
        assertThat(routing.vls().count()).isLessThanOrEqualTo(vls);
    }

    @Test
    void takesShortestPathsOnlyWhereTheVlsSuffice() {
        assertThat(chosen("dragonfly:4:2:2", 8)).isEqualTo("dfsssp");
        assertThat(chosen("dragonfly:4:2:2", 1)).isEqualTo("nue");
        assertThat(chosen("random:80:6:3", 2)).isEqualTo("nue");
    }

    private static String chosen(String spec, int vls) {
        return IrregularChoice.route(Fabrics.task(spec, vls)).rationale().engine();
    }

    @Test
    void leavesDimensionOrderWhereItsDetoursMakeHotSpots() {
        RoutingTask task = Fabrics.task("hyperx:4x4x4:3,fail=0.1,shuffle", 8);
        Routing routing = soundly(AUTO, task);
        assertThat(routing.rationale().explanation()).contains("degraded lattice");
        assertThat(loads(routing).worst())
                .isLessThan(loads(soundly(new DimensionOrderEngine(), task)).worst() * 2 / 3);
    }

    @Test
    void givesUpLittleBisectionForALowerWorstLoad() {
        RoutingTask task = Fabrics.task("torus:4x4x4:3,fail=0.05,shuffle", 8);
        assertThat(Bisection.of(soundly(AUTO, task).tables()).ofEqualLinks())
                .isGreaterThan(0.985
                        * Bisection.of(soundly(new LashEngine(), task).tables()).ofEqualLinks());
    }

    @Test
    void keepsDimensionOrderOnADegradedTorusWhereItBalancesBetter() {
        assertThat(soundly(AUTO, Fabrics.task("torus:5x5x4:2,fail=0.01,shuffle", 1))
                        .rationale()
                        .explanation())
                .startsWith("Chose dor, as the fabric is a degraded lattice");
    }

    @Test
    void followsATorusConfigurationOrSaysWhyNot() {
        RoutingTask ring = Fabrics.task("torus:7:1", 8);
        String seed = "xp_link " + ring.graph().node(3).guid() + " "
                + ring.graph()
                        .node(ring.graph().target(ring.graph().firstChannel(3)))
                        .guid();
        AutoEngine configured = new AutoEngine(FTREE, TorusConfigs.parse("torus.conf", "torus 7 1 1\n" + seed));
        assertThat(soundly(configured, ring).rationale().explanation()).contains("placed by seed 1");
        assertThat(soundly(configured, ring.withMaxVls(1)).rationale().explanation())
                .contains("Chose dor", "configuration is not used: datelines need 2 VLs");
    }

    @Test
    void measuresAFlawedTreeAgainstAGeneralEngine() {
        Topology hostsOnBothLevels = Samples.leavesAndSpines(8, 4, 1, 4)
                .hosts("spine0", 4)
                .hosts("spine1", 4)
                .hosts("spine2", 4)
                .hosts("spine3", 4)
                .build();
        Routing routing = soundly(AUTO, hostsOnBothLevels);
        assertThat(routing.rationale().explanation()).contains("flawed tree");
        assertThat(loads(routing).worst())
                .isLessThanOrEqualTo(loads(soundly(FTREE, hostsOnBothLevels)).worst());
    }

    @ParameterizedTest
    @ValueSource(strings = {"lab.topo", "irregular-qdr.topo", "plafrim.ports", "directors-putty.topo"})
    void routesRealFabricsSoundly(String name) {
        assertThat(stretch(soundly(AUTO, site(name)))).isLessThan(1.05);
    }

    @ParameterizedTest
    @CsvSource({"dgx-ndr.topo, 9, 800, 0.59", "selene-compute.topo, 140, 25000, 0.46"})
    void balancesRealTrees(String name, int roots, long worstLoad, double bisection) {
        Routing routing = soundly(AUTO, site(name));
        assertThat(routing.rationale().roots()).hasSize(roots);
        assertThat(loads(routing).worst()).isLessThan(worstLoad);
        assertThat(Bisection.of(routing.tables(), 20).ofEqualLinks()).isGreaterThan(bisection);
    }
}
