package dev.heddle.plan.routing;

import dev.heddle.ib.Guid;
import java.util.List;

/**
 * What an engine tells operators of its work.
 *
 * @param engine the algorithm that made the tables
 * @param explanation what it found and decided, in a sentence or two
 * @param shape the shape that it recognised, such as "6x6x6 torus"; empty if it looked for none
 * @param roots the node GUIDs of the switches that it ranked from
 * @param hostOrder port GUIDs in the order in which shift traffic is free of contention; empty if there is none
 */
public record Rationale(String engine, String explanation, String shape, List<Guid> roots, List<Guid> hostOrder) {
    public Rationale(String engine, String explanation) {
        this(engine, explanation, "", List.of(), List.of());
    }

    public Rationale withExplanation(String text) {
        return new Rationale(engine, text, shape, roots, hostOrder);
    }
}
