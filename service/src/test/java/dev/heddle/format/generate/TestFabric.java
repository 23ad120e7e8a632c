package dev.heddle.format.generate;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;

/** {@link FabricBuilder}, with the further kinds of nodes and ports that tests cable. */
public final class TestFabric {
    private final FabricBuilder builder = new FabricBuilder();

    public TestFabric rate(LinkWidth width, LinkSpeed speed) {
        builder.rate(width, speed);
        return this;
    }

    public TestFabric switchPorts(int count) {
        builder.switchPorts(count);
        return this;
    }

    public TestFabric switches(String... names) {
        builder.switches(names);
        return this;
    }

    public TestFabric adapter(String name) {
        builder.adapter(name);
        return this;
    }

    public TestFabric host(String name, String... switches) {
        builder.host(name, switches);
        return this;
    }

    public TestFabric node(NodeType type, String name, String description) {
        builder.node(type, name, description);
        return this;
    }

    public TestFabric link(String a, String b) {
        builder.link(a, b);
        return this;
    }

    public TestFabric link(String a, int portA, String b, int portB) {
        builder.link(a, portA, b, portB);
        return this;
    }

    /** Applies to the switches and cables that are added from now on. */
    public TestFabric mtu(Mtu mtu) {
        builder.mtu = mtu;
        return this;
    }

    /** Applies to the switches and cables that are added from now on. */
    public TestFabric virtualLanes(int vls) {
        builder.vls = vls;
        return this;
    }

    public TestFabric router(String name) {
        return node(NodeType.ROUTER, name, name);
    }

    /** Adds adapters on a switch, named {@code SWITCH-h0}, {@code SWITCH-h1} and so on. */
    public TestFabric hosts(String sw, int count) {
        for (int i = 0; i < count; i++) {
            host(sw + "-h" + i, sw);
        }
        return this;
    }

    /** Adds the adapter that stands for a switch's SHARP engine, under the name {@code SWITCH-sharp}. */
    public TestFabric aggregationNode(String sw) {
        return node(NodeType.ADAPTER, sw + "-sharp", "Mellanox Technologies Aggregation Node")
                .link(sw + "-sharp", sw);
    }

    public Guid guid(String name) {
        return builder.guid(name);
    }

    /** The GUID of an adapter's port 1, or of a switch's port 0. */
    public Guid portGuid(String name) {
        return builder.portGuid(name, 1);
    }

    public PortId portId(String name, int number) {
        return builder.portId(name, number);
    }

    public Topology build() {
        return builder.build();
    }
}
