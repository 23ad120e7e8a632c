package dev.heddle.app.client.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.policy.audit.Subject;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventsCommandTest extends Lab {
    @Test
    void aDeletedPartitionIsFoundByItsLastName() {
        run("partition create green gpu1 --pkey 0x10").ok();
        run("partition create blue gpu2 --pkey 0x11").ok();
        run("partition delete green").ok();

        assertThat(run("events --partition Green").ok())
                .contains("(green) created", "(green) deleted")
                .doesNotContain("blue");
        run("events --partition gree").error(4);
    }

    @Test
    void unknownHostsOfAListArePassedOverUnlessAllAre() {
        run("partition create green gpu4").ok();

        assertThat(run("events --node gpu[4-6]").ok()).contains("green");
        run("events --link gpu[4-6]").ok();
        run("missing gpu[4-6]").ok();
        run("events --node gpu[5-6]").error(4);
        run("events --node gpu4 --node gpu5").error(4);
    }

    @Test
    void theManagerIsShownWhereThereAreSeveral() {
        assertThat(run("events").rows().get(0)).doesNotContain("MANAGER");
        EventLog log = heddle.server()
                .bean(Subnets.class)
                .find(twin.id())
                .orElseThrow()
                .events();
        Event draft = log.draft(EventType.MANAGER_STATE_CHANGED, "this manager is now standby", Subject.NONE);
        Guid peer = new Guid(0x77);
        log.merge(List.of(new Event(
                log.last() + 100,
                peer,
                draft.time(),
                draft.type(),
                draft.severity(),
                draft.retention(),
                draft.message(),
                draft.subject(),
                "",
                0,
                null)));

        assertThat(run("events").rows())
                .extracting(row -> row.get(3))
                .containsOnly("MANAGER", "head mlx5_0[1]", peer.toString());
    }

    @Test
    void linksAndNodesHaveTheirShortNames() {
        Guid nameless = guid("store");
        controls().describe(nameless, "MT4123 ConnectX6 Mellanox Technologies");
        sweep();
        twin.cut("leaf1[7]");
        twin.cut("leaf2[4]");
        twin.cut("leaf2[5]");

        assertThat(run("events --type LINK_DOWN --link leaf1[7]").rows().get(1).get(3))
                .isIn("leaf1[7] - spine1[1] went down", "spine1[1] - leaf1[7] went down");
        assertThat(run("events --type NODE_REMOVED").rows())
                .extracting(row -> row.get(3))
                .contains("gpu4 mlx5_1 is gone", "'MT4123 ConnectX6 Mellanox Technologies' " + nameless + " is gone");
    }
}
