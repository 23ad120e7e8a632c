package dev.heddle.app.client.command;

import dev.heddle.ib.Guid;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Cli;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.ScratchTwin;
import dev.heddle.sim.Controls;
import dev.heddle.sim.Simulator;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;

/**
 * A fresh twin for each test of commands. The managed switches leaf1 and leaf2 have hosts on their first ports, and
 * reach spine1 and spine2 by ports 7 and 8. The manager runs on head, and gpu1 to gpu4 have two adapters each.
 */
abstract class Lab {
    private static final AtomicInteger COUNT = new AtomicInteger();
    private static final String[][] HOSTS = {
        {"gpu1 mlx5_0", "gpu1 mlx5_1", "gpu2 mlx5_0", "gpu2 mlx5_1", "head mlx5_0"},
        {"gpu3 mlx5_0", "gpu3 mlx5_1", "gpu4 mlx5_0", "gpu4 mlx5_1", "store mlx5_0"}
    };

    final LocalHeddle heddle = LocalHeddle.shared();
    final ScratchTwin twin = new ScratchTwin(heddle.rest(), "lab" + COUNT.incrementAndGet());
    final Cli cli = Cli.of(heddle).with("HEDDLE_SUBNET", twin.id());

    Lab() {
        heddle.rest().post("/v1/twins:upload?twinId=" + twin.id(), topology()).json();
    }

    @AfterEach
    final void deleteTwin() {
        twin.close();
    }

    /** The words are parted by spaces. */
    final Cli.Result run(String words) {
        return cli.run(words.split(" ", -1));
    }

    final Simulator simulator() {
        return heddle.server().bean(Subnets.class).simulator(twin.id()).orElseThrow();
    }

    final Controls controls() {
        return simulator().controls();
    }

    final Guid guid(String node) {
        return Guid.parse(
                cli.run("nodes", node, "--json").json().at("/nodes/0/guid").asString());
    }

    final PortId port(String node, int number) {
        return new PortId(guid(node), number);
    }

    final void sweep() {
        heddle.sweep(twin.path());
    }

    private static String topology() {
        StringBuilder hosts = new StringBuilder();
        StringBuilder switches = new StringBuilder();
        for (int leaf = 1; leaf <= 2; leaf++) {
            switches.append("Switch 8 \"%s\"%n".formatted(leaf(leaf)));
            for (int port = 5; port >= 1; port--) {
                String host = HOSTS[leaf - 1][port - 1];
                switches.append("[%d] \"%s\"[1]%n".formatted(port, host));
                hosts.append("Hca 1 \"%s\"%n[1] \"%s\"[%d]%n%n".formatted(host, leaf(leaf), port));
            }
            switches.append("[7] \"spine1\"[%d]%n[8] \"spine2\"[%d]%n%n".formatted(leaf, leaf));
        }
        for (int spine = 1; spine <= 2; spine++) {
            switches.append("Switch 4 \"spine%d\"%n[1] \"%s\"[%d]%n[2] \"%s\"[%d]%n%n"
                    .formatted(spine, leaf(1), 6 + spine, leaf(2), 6 + spine));
        }
        return hosts.append(switches).toString();
    }

    private static String leaf(int number) {
        return "MF0;leaf" + number + ":MQM8700/U1";
    }
}
