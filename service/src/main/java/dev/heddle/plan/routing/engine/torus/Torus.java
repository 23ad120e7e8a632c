package dev.heddle.plan.routing.engine.torus;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.lattice.Dimension;
import dev.heddle.plan.routing.engine.lattice.Embedding;
import dev.heddle.plan.routing.engine.lattice.Frame;
import dev.heddle.plan.routing.engine.lattice.Lattice;
import dev.heddle.plan.routing.engine.lattice.LatticeShape;
import dev.heddle.plan.routing.engine.lattice.Trunks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A lattice whose coordinates fix the datelines: each lies between the last place of a ring and the first.
 *
 * @param slBits by dimension, the bit of a path's SL that tells whether it crosses that dateline
 * @param origin where the coordinates came from, to complete "Datelines are ..."
 */
record Torus(Lattice lattice, List<Integer> slBits, String origin) {
    private static final int MAX_DIMENSIONS = 3;

    static Torus analysed(Lattice found) {
        Lattice lattice = Frame.settle(found.withRingsOfFour());
        int rank = lattice.shape().rank();
        if (rank > MAX_DIMENSIONS || lattice.shape().has(Dimension.Kind.COMPLETE)) {
            throw new UnfitFabricException(
                    "the fabric is a " + found.name() + ", not a torus or mesh of up to three dimensions");
        }
        return new Torus(lattice, IntStream.range(0, rank).boxed().toList(), "placed by GUID");
    }

    /** Uses the first seed whose switches are all there, or else the previous routing if it had this shape. */
    static Torus configured(RoutingTask task, TorusConfig config) {
        List<Integer> axes = IntStream.range(0, config.dimensions().size())
                .filter(axis -> config.dimensions().get(axis).radix() > 1)
                .boxed()
                .toList();
        LatticeShape shape =
                new LatticeShape(axes.stream().map(config.dimensions()::get).toList());
        for (int i = 0; i < config.seeds().size(); i++) {
            Map<Integer, int[]> pins = new HashMap<>();
            config.seeds()
                    .get(i)
                    .coordinates()
                    .forEach((guid, xyz) -> pins.put(
                            task.graph().indexOf(guid),
                            axes.stream().mapToInt(xyz::get).toArray()));
            if (!pins.containsKey(SwitchGraph.NONE)) {
                String seed = "seed " + (i + 1);
                return Embedding.find(new Trunks(task.graph()), shape, pins)
                        .map(lattice -> new Torus(lattice, axes, "placed by " + seed + " of the configuration"))
                        .orElseThrow(() -> new UnfitFabricException(
                                "the cabling does not match the configured " + shape + " as laid out by " + seed));
            }
        }
        return remembered(task)
                .filter(torus -> torus.lattice.shape().dimensions().equals(shape.dimensions()))
                .orElseThrow(() -> new UnfitFabricException(
                        "every seed of the configuration names a switch that is not in the fabric"));
    }

    /** The coordinates of the previous routing, if it was of this kind and the cabling still fits them. */
    static Optional<Torus> remembered(RoutingTask task) {
        if (!(task.previousVls().map() instanceof DatelineMap previous)) {
            return Optional.empty();
        }
        Torus old = previous.torus();
        SwitchGraph oldGraph = old.lattice.graph();
        Map<Integer, int[]> pins = new HashMap<>();
        for (int sw = 0; sw < oldGraph.switchCount(); sw++) {
            pins.put(task.graph().indexOf(oldGraph.node(sw).guid()), old.lattice.coordinates(sw));
        }
        pins.remove(SwitchGraph.NONE);
        return pins.isEmpty()
                ? Optional.empty()
                : Embedding.find(new Trunks(task.graph()), old.lattice.shape(), pins)
                        .map(lattice -> new Torus(lattice, old.slBits, old.origin));
    }

    /** By source and destination switch: the datelines that the path would cross if nothing had failed. */
    byte[][] serviceLevels() {
        int switches = lattice.graph().switchCount();
        byte[][] sls = new byte[switches][switches];
        for (int d = 0; d < slBits.size(); d++) {
            for (int from = 0; from < switches; from++) {
                markCrossings(sls[from], d, lattice.coordinate(from, d));
            }
        }
        return sls;
    }

    private void markCrossings(byte[] sls, int d, int place) {
        Dimension dimension = lattice.shape().dimension(d);
        byte bit = (byte) (1 << slBits.get(d));
        for (int to = 0; to < sls.length; to++) {
            if (dimension.wraps(place, lattice.coordinate(to, d))) {
                sls[to] |= bit;
            }
        }
    }
}
