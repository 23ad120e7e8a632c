package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.VendorRouting;
import dev.heddle.verify.Verdict;
import java.util.List;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an observer says of tables with holes, which are made as it reads them, and a master of its own. */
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
        Node spine = spines().get(0);
        bench.awaitUp(bench.start(new PortId(spine.guid(), 0), SubnetSettings.DEFAULT, SubnetStores.none()));

        Subnet observer = observe((hops, owner) -> hops == TO_OTHER_LEAVES && owner.equals(spine));

        assertThat(errors(observer)).singleElement().asString().startsWith("hosts are affected");
    }

    @Test
    void aHoleInAStaticLeafAffectsHostsAlthoughOtherSwitchesAreAdaptive() {
        bench.bringUp();
        makeSpinesAdaptive();
        Guid host = bench.hosts().get(0).node();

        Subnet observer = observe((hops, owner) ->
                hops == TO_SPINES || (hops == TO_OTHER_LEAVES && owner.guid().equals(host)));

        assertThat(verdict(observer).outcome()).isEqualTo(Verdict.Outcome.UNKNOWN);
        assertThat(verdict(observer).affectsHosts()).isTrue();
        assertThat(errors(observer))
                .singleElement()
                .asString()
                .startsWith("hosts are affected")
                .containsPattern("6 unreachable pairs, .* switch 'leaf.'.*; 2 switches may route adaptively");
    }

    @Test
    void holesInAnAdaptiveSwitchAffectHostsOnlyOnceItIsStatic() {
        bench.bringUp();
        makeSpinesAdaptive();

        Subnet observer = observe((hops, owner) -> hops == TO_SPINES);

        assertThat(verdict(observer).totals().unreachablePairs()).isPositive();
        assertThat(verdict(observer).affectsHosts()).isFalse();
        assertThat(errors(observer)).isEmpty();

        spines().forEach(spine -> bench.sim.controls().setVendorRouting(spine.guid(), VendorRouting.OFF));
        bench.sweep(observer, SweepKind.LIGHT);
        assertThat(verdict(observer).outcome()).isEqualTo(Verdict.Outcome.UNSOUND);
        assertThat(verdict(observer).affectsHosts()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aStaticLeafsHoleTowardsAnAdaptiveSwitchAffectsHostsIfTheMasterIsThere(boolean masterIsThere) {
        Node spine = spines().get(0);
        PortId master = masterIsThere ? new PortId(spine.guid(), 0) : bench.sim.defaultPort();
        bench.awaitUp(bench.start(master, SubnetSettings.DEFAULT, SubnetStores.none()));
        makeSpinesAdaptive();

        Subnet observer = observe((hops, owner) -> hops == TO_OTHER_LEAVES && owner.equals(spine));

        assertThat(verdict(observer).affectsHosts()).isEqualTo(masterIsThere);
    }

    @ParameterizedTest
    @CsvSource({TO_SPINES + ", false", TO_OTHER_LEAVES + ", true"})
    void aMastersLostWritesAffectHostsOnlyInAStaticSwitch(int hops, boolean affected) {
        makeSpinesAdaptive();
        QuirkyPort port = bench.quirkyPort();
        port.loses = mad -> mad.isDirected()
                && mad.method() == Method.SET
                && mad.carries(LftBlock.TYPE)
                && mad.get(Smp.HOP_COUNT) == hops;

        Subnet master = bench.start(
                bench.sim.defaultPort(), role -> port, SubnetSettings.DEFAULT, SubnetStores.none(), Computation.DIRECT);
        bench.await(master, () -> verdict(master) != null);

        assertThat(verdict(master).outcome()).isEqualTo(Verdict.Outcome.UNKNOWN);
        assertThat(verdict(master).totals().unreachablePairs()).isPositive();
        assertThat(verdict(master).affectsHosts()).isEqualTo(affected);
    }

    private List<Node> spines() {
        return bench.sim.topology().switches().stream()
                .filter(HostsAffectedTest::isSpine)
                .toList();
    }

    private void makeSpinesAdaptive() {
        spines().forEach(spine -> bench.sim.controls().setVendorRouting(spine.guid(), VendorRouting.ADAPTIVE));
    }

    private static Verdict verdict(Subnet subnet) {
        return subnet.snapshot().assessment().verdict();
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
