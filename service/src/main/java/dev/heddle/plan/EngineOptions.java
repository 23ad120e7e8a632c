package dev.heddle.plan;

import dev.heddle.ib.Guid;
import java.util.List;

/**
 * What operators may tell engines of their fabric. Each engine takes what applies to it. Start from {@link #NONE}.
 *
 * @param roots the switches that updn and ftree rank from
 * @param computeNodes the node or port GUIDs that ftree balances first; if empty, all hosts but the I/O nodes
 * @param ioNodes those that ftree balances next, apart from the compute nodes
 */
public record EngineOptions(List<Guid> roots, List<Guid> computeNodes, List<Guid> ioNodes) {
    public static final EngineOptions NONE = new EngineOptions(List.of(), List.of(), List.of());

    public EngineOptions {
        roots = List.copyOf(roots);
        computeNodes = List.copyOf(computeNodes);
        ioNodes = List.copyOf(ioNodes);
    }

    public EngineOptions withRoots(List<Guid> guids) {
        return new EngineOptions(guids, computeNodes, ioNodes);
    }

    public EngineOptions withComputeNodes(List<Guid> guids) {
        return new EngineOptions(roots, guids, ioNodes);
    }

    public EngineOptions withIoNodes(List<Guid> guids) {
        return new EngineOptions(roots, computeNodes, guids);
    }
}
