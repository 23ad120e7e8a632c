package dev.heddle.manager.sweep.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Adjacency;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Switches are all cabled to each other: port n + 1 leads to switch n. LID 1 is switch 0. */
class LftTransitionTest {
    private static final int SWITCHES = 7;

    private final Adjacency adjacency = fullMesh();
    private final BitSet active = new BitSet();
    private final BitSet unread = new BitSet();
    private final BitSet leftOut = new BitSet();

    LftTransitionTest() {
        active.set(0, adjacency.slotCount());
    }

    @Property(tries = 300, seed = "1")
    void everyMixtureWithinAStepDeliversAndTheStepsEnd(@ForAll long seed) {
        Random random = new Random(seed);
        LinearTable[] present = randomTree(random);
        LinearTable[] wanted = randomTree(random);
        for (int step = 0; step < SWITCHES; step++) {
            LinearTable[] next = nextStep(present, wanted);
            for (int written = 0; written < 1 << SWITCHES; written++) {
                assertThat(allArrive(present, next, written)).isTrue();
            }
            present = next;
        }
        assertThat(present).isEqualTo(wanted);
    }

    @Test
    void routesThatCannotLoopChangeInOneStep() {
        LinearTable[] present = towards(0, 0, 0, 1, 1, 1, 1);
        LinearTable[] wanted = towards(0, 0, 0, 2, 2, 3, 4);

        assertThat(nextStep(present, wanted)).isEqualTo(wanted);
    }

    @Test
    void aRouteInUseWaitsForItsNewLinkToBeActive() {
        LinearTable[] present = towards(0, 0, 0, 1, 1, 1, 1);
        LinearTable[] wanted = towards(0, 0, 0, 2, 3, 2, 1);
        active.clear(adjacency.slot(3, 2 + 1));

        assertThat(nextStep(present, wanted)).isEqualTo(towards(0, 0, 0, 1, 1, 2, 1));
    }

    @Test
    void aRouteThatAlreadyCirclesIsBlankedWhileItWaits() {
        LinearTable[] present = towards(0, 0, 0, 4, 3, 1, 1);
        LinearTable[] wanted = towards(0, 0, 0, 2, 3, 1, 1);
        active.clear(adjacency.slot(3, 2 + 1));

        assertThat(nextStep(present, wanted)[3].port(1)).isEqualTo(UnicastTables.NO_ROUTE);
    }

    @Test
    void noRouteMovesOntoASwitchWhoseTableIsNotKnown() {
        LinearTable[] present = towards(0, 0, 0, 1, 1, 1, 1);
        LinearTable[] wanted = towards(0, 0, 0, 2, 1, 3, 4);
        unread.set(2);

        assertThat(nextStep(present, wanted)).isEqualTo(towards(0, 0, 0, 1, 1, 1, 4));
    }

    @Test
    void noRouteMovesOntoOneThatStillLeadsIntoANodeThatIsLeftOut() {
        LinearTable[] present = towards(0, 0, 0, SWITCHES, 0, 1, 1);
        LinearTable[] wanted = towards(0, 0, 0, 2, 3, 1, 1);
        leftOut.set(adjacency.slot(3, SWITCHES + 1));

        assertThat(nextStep(present, wanted)).isEqualTo(towards(0, 0, 0, 2, 0, 1, 1));
    }

    private static boolean allArrive(LinearTable[] present, LinearTable[] next, int written) {
        return IntStream.range(0, SWITCHES).allMatch(start -> {
            int sw = start;
            for (int hops = 0; hops < SWITCHES && sw != 0; hops++) {
                sw = ((written >> sw & 1) == 0 ? present : next)[sw].port(1) - 1;
            }
            return sw == 0;
        });
    }

    private static LinearTable[] randomTree(Random random) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, SWITCHES).boxed().toList());
        Collections.shuffle(order.subList(1, SWITCHES), random);
        int[] parents = new int[SWITCHES];
        for (int i = 1; i < SWITCHES; i++) {
            parents[order.get(i)] = order.get(random.nextInt(i));
        }
        return towards(parents);
    }

    private static LinearTable[] towards(int... parents) {
        return IntStream.range(0, SWITCHES)
                .mapToObj(sw -> new LinearTable(new byte[] {-1, (byte) (sw == 0 ? 0 : parents[sw] + 1)}))
                .toArray(LinearTable[]::new);
    }

    private LinearTable[] nextStep(LinearTable[] present, LinearTable[] wanted) {
        return new LftTransition(adjacency, active, leftOut, unread, present, wanted).nextStep();
    }

    private static Adjacency fullMesh() {
        List<Guid> switches = IntStream.range(0, SWITCHES).mapToObj(Guid::new).toList();
        List<Cable> ports = IntStream.range(0, SWITCHES)
                .mapToObj(sw -> new Cable(sw + 1, new PortId(switches.get(sw), 1)))
                .toList();
        return new Adjacency(switches, Collections.nCopies(SWITCHES, ports));
    }

    private record Cable(int number, PortId peer) implements Adjacency.CableEnd {}
}
