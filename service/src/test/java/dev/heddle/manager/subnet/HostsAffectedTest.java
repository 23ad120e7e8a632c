package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.verify.Verdict;
import java.util.List;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;

/** What an observer says of tables with holes, which are made as it reads them. */
class HostsAffectedTest {
    private static final int TO_SPINES = 2;
    private static final int TO_OTHER_LEAVES = 3;

    private final Bench bench = new Bench("fattree2:4");

    @Test
    void holesBetweenSpinesAreNoErrorAndAreToldByName() {
        bench.bringUp();

        Subnet observer = observe((hops, owner) -> hops == TO_SPINES && isSpine(owner));

        assertThat(observer.snapshot().assessment().verdict().outcome()).isEqualTo(Verdict.Outcome.UNSOUND);
        assertThat(errors(observer)).isEmpty();
        assertThat(Bench.messages(observer, null))
                .filteredOn(message -> message.contains("unreachable"))
                .singleElement()
                .asString()
                .startsWith("hosts are not affected")
                .containsPattern("2 unreachable pairs, such as: 'spine.' 0x\\w+ cannot reach 'spine.'");
    }

    @Test
    void aHoleBetweenHostsLeadsAlthoughThoseBetweenSpinesAreFoundFirst() {
        bench.bringUp();
        Guid host = bench.hosts().get(0).node();

        Subnet observer = observe((hops, owner) -> hops == TO_SPINES
                ? isSpine(owner)
                : hops == TO_OTHER_LEAVES && (isSpine(owner) || owner.guid().equals(host)));

        assertThat(errors(observer))
                .singleElement()
                .asString()
                .startsWith("hosts are affected")
                .containsPattern(
                        "6 unreachable pairs, such as: 'node[^']*' 0x\\w+ cannot reach 'node[^']*' .* switch 'leaf.'");
    }

    @Test
    void hostsThatCannotReachAMasterOnASwitchAreAffected() {
        Node spine = bench.sim.topology().switches().stream()
                .filter(HostsAffectedTest::isSpine)
                .findFirst()
                .orElseThrow();
        bench.awaitUp(bench.start(new PortId(spine.guid(), 0), SubnetSettings.DEFAULT, SubnetStores.none()));

        Subnet observer = observe((hops, owner) -> hops == TO_OTHER_LEAVES && owner.equals(spine));

        assertThat(errors(observer)).singleElement().asString().startsWith("hosts are affected");
    }

    private static boolean isSpine(Node node) {
        return node.description().startsWith("spine");
    }

    private static List<String> errors(Subnet subnet) {
        return subnet.events().after(0, 1000).stream()
                .filter(event -> event.type().severity() == EventType.Severity.ERROR)
                .map(Event::message)
                .toList();
    }

    /** @param blank by a switch's distance and the owner of a LID; a switch's entry for itself stays */
    private Subnet observe(BiPredicate<Integer, Node> blank) {
        PortId at = bench.hosts().get(1);
        QuirkyPort port = new QuirkyPort(bench.sim.open(at, Role.OBSERVER));
        port.alter(mad -> {
            byte[] bytes = mad.toBytes();
            if (mad.isDirected() && mad.carries(LftBlock.TYPE)) {
                for (EndPort end : bench.sim.topology().endPorts()) {
                    int entry = Smp.DATA.start()
                            + bench.sim.portInfo(end.id()).lid().value();
                    if (bytes[entry] != 0 && blank.test(mad.get(Smp.HOP_COUNT), end.node())) {
                        bytes[entry] = (byte) LftBlock.NO_ROUTE;
                    }
                }
            }
            return Mad.wrap(bytes);
        });
        Subnet observer = bench.start(
                at,
                role -> port,
                TestSettings.observing(SubnetSettings.DEFAULT),
                SubnetStores.none(),
                Computation.DIRECT);
        bench.await(observer, () -> observer.snapshot().assessment().verdict() != null);
        return observer;
    }
}
