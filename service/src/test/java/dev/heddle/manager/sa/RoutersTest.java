package dev.heddle.manager.sa;

import static dev.heddle.manager.sa.Requests.path;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.PrefixRoutes;
import dev.heddle.format.PrefixRoutes.Route;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.plan.RoutingPolicy;
import java.util.List;
import org.junit.jupiter.api.Test;

class RoutersTest {
    private static final TestFabric FABRIC = new TestFabric()
            .switches("s")
            .host("manager", "s")
            .host("a", "s")
            .router("r1")
            .link("r1", "s")
            .router("r2")
            .link("r2", "s");
    private static final Snapshot UP = Desk.bringUp(FABRIC.build(), RoutingPolicy.DEFAULT);
    private static final Gid REMOTE = Gid.parse("fec0:0:0:1::77");

    private final Desk desk = new Desk(UP);

    private void route(Route... routes) {
        desk.settings = new SaSettings(0, 0, 0, 0, new PrefixRoutes(List.of(routes)));
    }

    private Mad ask(Gid from, Gid to) {
        return desk.ask("a", path(from, to).by(Method.GET));
    }

    private int nextHop() {
        return ask(desk.gid("a"), REMOTE).attribute(PathRecord.TYPE).get(PathRecord.DLID);
    }

    @Test
    void aPathToAnotherSubnetIsThatToItsRouterWithTheGidAndAHopLimit() {
        route(new Route(REMOTE.high(), FABRIC.portGuid("r2")), new Route(0, FABRIC.portGuid("r1")));
        PathRecord local = ask(desk.gid("a"), desk.gid("r2")).attribute(PathRecord.TYPE);

        assertThat(local.get(PathRecord.HOP_LIMIT)).isZero();
        assertThat(ask(desk.gid("a"), REMOTE).attribute(PathRecord.TYPE))
                .isEqualTo(local.with(PathRecord.DGID, REMOTE).with(PathRecord.HOP_LIMIT, 255));
    }

    @Test
    void aRouteIsPassedOverUnlessItsRouterIsThereAndInReach() {
        route(
                new Route(0, new Guid(0x404)),
                new Route(0, FABRIC.portGuid("manager")),
                new Route(0, FABRIC.portGuid("r2")),
                new Route(0, Guid.ZERO));
        assertThat(nextHop()).isEqualTo(desk.lid("r2"));

        desk.setKeys("r2", 0x8005);
        assertThat(nextHop()).isEqualTo(desk.lid("r1"));
    }

    @Test
    void sourcesLinkLocalGidsAndOtherPrefixesAreNotRouted() {
        route(new Route(REMOTE.high() + 1, Guid.ZERO));
        assertThat(ask(desk.gid("a"), REMOTE).status()).isEqualTo(Sa.INVALID_GID);

        route(new Route(0, Guid.ZERO));
        assertThat(ask(REMOTE, desk.gid("a")).status()).isEqualTo(Sa.INVALID_GID);
        assertThat(ask(desk.gid("a"), Gid.parse("fe80:0:0:1::77")).status()).isEqualTo(Sa.INVALID_GID);
    }
}
