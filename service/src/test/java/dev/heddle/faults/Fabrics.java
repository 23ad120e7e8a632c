package dev.heddle.faults;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Lid;
import dev.heddle.model.Values;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import java.util.List;
import java.util.Random;

/** Small fabrics of many shapes, with spare ports and with what a used fabric has left in its ports. */
final class Fabrics {
    private static final List<String> SPECS = List.of(
            "fattree2:4",
            "fattree2:6,fail=0.1",
            "fattree3:4:2",
            "torus:3x3:1",
            "mesh:2x3:1",
            "hyperx:2x3:1",
            "random:6:2:1",
            "random:9:4:1");
    private static final int SPARE_PORTS = 2;
    /** Several blocks of a forwarding table, and few enough LIDs for two ports to have the same. */
    private static final int OLD_LIDS = 200;

    private Fabrics() {}

    static Topology random(Random random) {
        int choice = random.nextInt(SPECS.size() + 2);
        Topology topology = choice < SPECS.size()
                ? FabricSpec.parse(SPECS.get(choice) + ",seed=" + random.nextInt(1000))
                        .topology()
                : random.nextInt(8) == 0 ? backToBack() : odd();
        boolean used = random.nextBoolean();
        return Topology.of(
                topology.nodes().stream().map(node -> wear(node, used, random)).toList());
    }

    private static Topology backToBack() {
        return new TestFabric().adapter("a").adapter("b").link("a", "b").build();
    }

    /** Parallel links, a loopback cable, adapters with two ports, a router, and a switch with no host. */
    private static Topology odd() {
        return new TestFabric()
                .switches("a", "b", "c", "d")
                .link("a", "b")
                .link("a", "b")
                .link("b", "c")
                .link("c", "d")
                .link("d", "a")
                .link("c", "c")
                .hosts("a", 2)
                .host("dual", "a", "c")
                .host("twin", "b", "b")
                .router("router")
                .link("router", "c")
                .aggregationNode("d")
                .build();
    }

    private static Node wear(Node node, boolean used, Random random) {
        List<Port> ports = node.ports().stream()
                .map(port -> used && (port.number() == 0 || !node.isSwitch())
                        ? Values.withLid(port, new Lid(random.nextInt(OLD_LIDS)), 0)
                        : port)
                .toList();
        if (!node.isSwitch()) {
            return node.withPorts(ports);
        }
        SwitchTraits traits = SwitchTraits.typical(random.nextBoolean());
        return new Node(
                node.guid(),
                node.type(),
                node.description(),
                node.hardware(),
                node.portCount() + SPARE_PORTS,
                ports,
                traits);
    }
}
