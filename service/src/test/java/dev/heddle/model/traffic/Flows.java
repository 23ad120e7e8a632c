package dev.heddle.model.traffic;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import dev.heddle.ib.Guid;
import dev.heddle.model.traffic.FlowList.Flow;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** Traffic spelt out, with each flow's share as its weight. */
public final class Flows {
    private Flows() {}

    public static List<Flow> of(Traffic traffic) {
        List<Flow> flows = new ArrayList<>();
        traffic.forEachFlow((from, to, share) -> flows.add(new Flow(from, to, share)));
        return flows;
    }

    /** What each port sends or receives in all. */
    static Collection<Double> totals(Traffic traffic, Function<Flow, Guid> end) {
        return of(traffic).stream()
                .collect(groupingBy(end, summingDouble(Flow::weight)))
                .values();
    }
}
