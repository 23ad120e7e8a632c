package dev.heddle.plan;

import dev.heddle.ib.Guid;
import dev.heddle.routing.torus.TorusConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What operators may tell engines of their fabric. Each engine takes what applies to it. Start from {@link #NONE}.
 *
 * @param roots the switches that updn and ftree rank from
 * @param computeNodes the node or port GUIDs that ftree balances first; if empty, all hosts but the I/O nodes
 * @param ioNodes those that ftree balances next, apart from the compute nodes
 * @param torus the shape and datelines for torus-2QoS; without it, the engine finds them itself
 */
public record EngineOptions(
        List<Guid> roots,
        List<Guid> computeNodes,
        List<Guid> ioNodes,
        @Nullable TorusConfig torus) {
    public static final EngineOptions NONE = new EngineOptions(List.of(), List.of(), List.of(), null);

    public EngineOptions {
        roots = List.copyOf(roots);
        computeNodes = List.copyOf(computeNodes);
        ioNodes = List.copyOf(ioNodes);
    }

    public EngineOptions withRoots(List<Guid> guids) {
        return new EngineOptions(guids, computeNodes, ioNodes, torus);
    }

    public EngineOptions withComputeNodes(List<Guid> guids) {
        return new EngineOptions(roots, guids, ioNodes, torus);
    }

    public EngineOptions withIoNodes(List<Guid> guids) {
        return new EngineOptions(roots, computeNodes, guids, torus);
    }

    public EngineOptions withTorus(TorusConfig config) {
        return new EngineOptions(roots, computeNodes, ioNodes, config);
    }
}
