package dev.heddle.stress;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.heddle.ib.Gid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.sim.SimHosts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** What keeps the manager sweeping: cables that come and go, hosts that join and leave, and an impatient operator. */
final class Turmoil {
    /** Every switch has at least four cables to others, so none is ever cut off. */
    private static final int MAX_CUT = 3;

    private static final int FLAPS_IN_A_ROW = 8;
    private static final Duration REST = Duration.ofSeconds(3);

    private static final List<Gid> GROUPS = IntStream.range(0, 6)
            .mapToObj(i -> Gid.parse("ff12:401b:ffff::b" + i))
            .toList();

    private final Stage stage;
    private final List<PortId> cables = new ArrayList<>();
    private final Queue<PortId> cut = new ArrayDeque<>();
    private int flaps;

    Turmoil(Stage stage) {
        this.stage = stage;
        SwitchGraph graph = SwitchGraph.of(stage.simulator.topology());
        IntStream.range(0, graph.channelCount())
                .filter(channel -> channel < graph.reverse(channel))
                .mapToObj(graph::sourcePort)
                .forEach(cables::add);
        stage.hosts.stream()
                .skip(stage.steadyHosts.size())
                .filter(host -> !host.equals(stage.unpluggedHost))
                .map(EndPort::id)
                .forEach(cables::add);
    }

    /** A cable that is pulled under a sweep costs timeouts, so without rests the other loads would do little but wait. */
    void flap(Random random) {
        if (++flaps % FLAPS_IN_A_ROW == 0) {
            Uninterruptibles.sleepUninterruptibly(REST);
        }
        PortId cable = Stage.any(cables, random);
        if (cut.size() == MAX_CUT || cut.contains(cable)) {
            stage.simulator.controls().restore(cut.remove());
        } else {
            stage.simulator.controls().cut(cable);
            cut.add(cable);
        }
    }

    void restoreAll() {
        cut.forEach(stage.simulator.controls()::restore);
    }

    void joinStorm(Random random) {
        Gid group = Stage.any(GROUPS, random);
        // Now and then every host leaves, which deletes the group and frees its MLID.
        double joining = random.nextInt(4) / 3.0;
        for (EndPort host : stage.hosts) {
            if (random.nextDouble() < joining) {
                stage.simulator.hosts().join(host.id(), group, false);
            } else {
                stage.simulator.hosts().leave(host.id(), group);
            }
        }
    }

    /** Once the cables stay in no leave is lost, so groups that every host joins and then leaves must be gone. */
    void checkThatGroupsEnd() {
        SimHosts hosts = stage.simulator.hosts();
        GROUPS.forEach(group -> stage.hosts.forEach(host -> hosts.join(host.id(), group, false)));
        stage.settle(() -> assertThat(GROUPS).allMatch(this::exists));
        GROUPS.forEach(group -> stage.hosts.forEach(host -> hosts.leave(host.id(), group)));
        stage.settle(() -> assertThat(GROUPS).noneMatch(this::exists));
    }

    private boolean exists(Gid group) {
        return stage.subnet.membership().groups().find(group).isPresent();
    }

    /** A sweep may be incomplete, since cables are pulled under it, but it may not fail. */
    void sweep(Random random) {
        String kind = Stage.any(List.of("LIGHT", "HEAVY", "REROUTE"), random);
        JsonNode sweep = stage.rest
                .post(Stage.PATH + "/sweeps", "{\"kind\": \"" + kind + "\", \"wait\": true}")
                .json();
        assertThat(sweep.required("state").asString()).as(sweep.toString()).isIn("SUCCEEDED", "INCOMPLETE");
    }
}
