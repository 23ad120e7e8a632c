package dev.heddle.manager.sa;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.RoutingPolicy;

/** Two switches joined by a 4x QDR cable with an MTU of 2048. Hosts a, b and the 1x SDR host slow are on s1, and c is on s2. */
final class Lab {
    static final Topology TOPOLOGY = new TestFabric()
            .rate(LinkWidth.X4, LinkSpeed.NDR)
            .switches("s1", "s2")
            .host("manager", "s1")
            .host("a", "s1")
            .host("b", "s1")
            .host("c", "s2")
            .rate(LinkWidth.X1, LinkSpeed.SDR)
            .host("slow", "s1")
            .rate(LinkWidth.X4, LinkSpeed.QDR)
            .mtu(Mtu.BYTES_2048)
            .link("s1", "s2")
            .build();
    static final Snapshot UP = Desk.bringUp(TOPOLOGY, RoutingPolicy.DEFAULT);

    private Lab() {}
}
