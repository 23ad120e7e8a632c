package dev.heddle.model.traffic;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingDouble;

import dev.heddle.ib.Guid;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Flows as a scheduler listed them. Weights are relative: the busiest port is taken to run at its line rate. */
public record FlowList(List<Flow> flows) implements Traffic {
    /** From one port GUID to another. */
    public record Flow(Guid from, Guid to, double weight) {
        /** @throws IllegalArgumentException unless the weight is a positive number and the ports differ */
        public Flow {
            if (!(weight > 0 && Double.isFinite(weight))) {
                throw new IllegalArgumentException("a flow's weight must be above 0, not " + weight);
            }
            if (from.equals(to)) {
                throw new IllegalArgumentException("a flow leads from port " + from + " to itself");
            }
        }
    }

    public FlowList {
        flows = List.copyOf(flows);
    }

    @Override
    public Set<Guid> ports() {
        return flows.stream().flatMap(flow -> Stream.of(flow.from, flow.to)).collect(toImmutableSet());
    }

    @Override
    public long flowCount() {
        return flows.size();
    }

    @Override
    public void forEachFlow(FlowSink sink) {
        // Sums of the weights themselves could overflow.
        double heaviest = flows.stream().mapToDouble(Flow::weight).max().orElse(1);
        double busiest = Math.max(busiest(Flow::from, heaviest), busiest(Flow::to, heaviest));
        flows.forEach(flow -> sink.accept(flow.from, flow.to, flow.weight / heaviest / busiest));
    }

    private double busiest(Function<Flow, Guid> end, double unit) {
        return flows.stream().collect(groupingBy(end, summingDouble(flow -> flow.weight / unit))).values().stream()
                .reduce(0.0, Math::max);
    }
}
