package dev.heddle.plan.routing.engine;

import dev.heddle.format.LftDump;
import dev.heddle.ib.Guid;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.engine.torus.TorusConfig;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What operators may tell engines of their fabric. Each engine takes what applies to it. Start from {@link #NONE}.
 *
 * @param roots the switches that updn and ftree rank from
 * @param computeNodes the node or port GUIDs that ftree, sssp and dfsssp balance first
 * @param ioNodes those that they balance next, apart from the compute nodes
 * @param torus the shape and datelines for torus-2QoS, which auto then tries first; without it, they are found
 * @param tables what the file engine loads
 * @param preferences the order and ignored ports for minhop, updn and dnup, and minhop's hop weights
 */
public record EngineOptions(
        List<Guid> roots,
        List<Guid> computeNodes,
        List<Guid> ioNodes,
        @Nullable TorusConfig torus,
        @Nullable LftDump tables,
        PortPreferences preferences,
        ListedGroups groups) {
    public static final EngineOptions NONE =
            new EngineOptions(List.of(), List.of(), List.of(), null, null, PortPreferences.NONE, ListedGroups.NONE);

    public EngineOptions {
        roots = List.copyOf(roots);
        computeNodes = List.copyOf(computeNodes);
        ioNodes = List.copyOf(ioNodes);
    }

    public EngineOptions withRoots(List<Guid> guids) {
        return new EngineOptions(guids, computeNodes, ioNodes, torus, tables, preferences, groups);
    }

    public EngineOptions withComputeNodes(List<Guid> guids) {
        return new EngineOptions(roots, guids, ioNodes, torus, tables, preferences, groups);
    }

    public EngineOptions withIoNodes(List<Guid> guids) {
        return new EngineOptions(roots, computeNodes, guids, torus, tables, preferences, groups);
    }

    public EngineOptions withTorus(TorusConfig config) {
        return new EngineOptions(roots, computeNodes, ioNodes, config, tables, preferences, groups);
    }

    public EngineOptions withTables(LftDump dump) {
        return new EngineOptions(roots, computeNodes, ioNodes, torus, dump, preferences, groups);
    }

    public EngineOptions withPreferences(PortPreferences ports) {
        return new EngineOptions(roots, computeNodes, ioNodes, torus, tables, ports, groups);
    }

    public EngineOptions withGroups(ListedGroups listed) {
        return new EngineOptions(roots, computeNodes, ioNodes, torus, tables, preferences, listed);
    }
}
