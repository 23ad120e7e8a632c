package dev.heddle.benchmark;

import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.manager.sa.PathQueries;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.verify.Verdict;
import dev.heddle.verify.Verifier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** JMH benchmarks of the loops that routing, proving and answering spend their time in. */
@BenchmarkMode(Mode.AverageTime)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseSerialGC")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class HotLoops {
    @State(Scope.Thread)
    public static class Tree {
        @Param("ft-3456")
        public String fabric;

        RoutingTask task;
        Routing routing;

        @Setup
        public void route() {
            Topology topology = Specimen.named(fabric).topology();
            task = Samples.task(topology, 0, 1);
            routing = Planners.of(Planners.policy("ftree")).fresh(topology).routing();
        }
    }

    @State(Scope.Thread)
    public static class Administration {
        PathQueries queries;

        @Setup
        public void bringUp(Tree tree) {
            queries = PathQueries.on(tree.task.graph().topology());
        }
    }

    @State(Scope.Thread)
    public static class Packet {
        DirectedPath path = DirectedPath.of(1, 19, 7, 3);
        PortInfo info = PortInfo.TYPE.zero().with(PortInfo.LID, 7);
        byte[] bytes = Smp.set(path, info, 1).toBytes();
        int transaction;
    }

    @Benchmark
    public HopMatrix hopMatrix(Tree tree) {
        return HopMatrix.of(tree.task.graph());
    }

    @Benchmark
    public Routes ftree(Tree tree) {
        return EngineCatalogue.create("ftree", EngineOptions.NONE).route(tree.task);
    }

    @Benchmark
    public Verdict verifier(Tree tree) {
        return Verifier.verify(tree.routing.tables(), tree.routing.vls(), tree.routing.floodTree());
    }

    @Benchmark
    @OperationsPerInvocation(PathQueries.BATCH)
    public int pathRecord(Administration sa) {
        return sa.queries.answerBatch();
    }

    @Benchmark
    public byte[] encodePortInfo(Packet packet) {
        PortInfo info = packet.info
                .edit()
                .set(PortInfo.MASTER_SM_LID, 1)
                .set(PortInfo.SUBNET_TIMEOUT, 18)
                .build();
        return Smp.set(packet.path, info, 1).toBytes(++packet.transaction);
    }

    @Benchmark
    public int decodePortInfo(Packet packet) {
        PortInfo info = Mad.wrap(packet.bytes).attribute(PortInfo.TYPE);
        return info.get(PortInfo.LID) + info.get(PortInfo.PORT_STATE) + info.get(PortInfo.MTU_CAP);
    }
}
