package dev.heddle.format.generate;

import dev.heddle.format.RootedTopology;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.NodeType;
import java.util.List;
import java.util.Locale;

/** A small cluster: four compute leaves and a storage leaf under two spines, with the manager on a head node. */
final class DemoFabric {
    static final int SWITCHES = 7;
    static final int HOSTS = 47;

    private static final List<String> SPINES = List.of("spine01", "spine02");
    private static final List<String> LEAVES = List.of("leaf01", "leaf02", "leaf03", "leaf04", "leaf05");
    private static final int PORTS = 40;
    private static final int FIRST_UPLINK = 37;
    private static final int UPLINKS_PER_SPINE = 2;

    private DemoFabric() {}

    static RootedTopology build() {
        FabricBuilder fabric = new FabricBuilder().switchPorts(PORTS).rate(LinkWidth.X4, LinkSpeed.HDR);
        addSwitches(fabric);
        for (int gpu = 1; gpu <= 8; gpu++) {
            fabric.host(name("gpu", gpu, 0), "leaf01").host(name("gpu", gpu, 1), "leaf02");
        }
        fabric.host(name("head", 1, 0), "leaf05").host(name("head", 2, 0), "leaf05");
        for (int store = 1; store <= 4; store++) {
            fabric.host(name("store", store, 0), "leaf05");
        }
        fabric.rate(LinkWidth.X2, LinkSpeed.HDR).host(name("login", 1, 0), "leaf05");
        for (int cpu = 1; cpu <= 24; cpu++) {
            fabric.host(name("cpu", cpu, 0), cpu <= 12 ? "leaf03" : "leaf04");
        }
        return new RootedTopology(fabric.build(), fabric.portId(name("head", 1, 0), 1));
    }

    private static void addSwitches(FabricBuilder fabric) {
        for (List<String> level : List.of(SPINES, LEAVES)) {
            level.forEach(sw -> fabric.node(NodeType.SWITCH, sw, "MF0;" + sw + ":MQM8700/U1"));
        }
        for (int leaf = 0; leaf < LEAVES.size(); leaf++) {
            for (int uplink = 0; uplink < SPINES.size() * UPLINKS_PER_SPINE; uplink++) {
                int spinePort = 1 + leaf * UPLINKS_PER_SPINE + uplink % UPLINKS_PER_SPINE;
                fabric.link(LEAVES.get(leaf), FIRST_UPLINK + uplink, SPINES.get(uplink / UPLINKS_PER_SPINE), spinePort);
            }
        }
    }

    private static String name(String role, int number, int adapter) {
        return String.format(Locale.ROOT, "%s%02d mlx5_%d", role, number, adapter);
    }
}
