package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.event.EventType;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrapsTest {
    private final TestFabric names =
            new TestFabric().switches("s").host("sm", "s").host("far", "s");
    private final Bench bench = new Bench(names.build());
    private final QuirkyPort port = bench.quirkyPort();
    private final Subnet subnet = bench.bringUp(port);
    private final Address sender =
            Address.smp(bench.sim.portInfo(names.portId("s", 0)).lid());

    @ParameterizedTest
    @CsvSource({
        "1, 128, true,",
        "1, 144, true,",
        "1, 145, true,",
        "1, 129, false, link integrity at port 2",
        "1, 130, false, buffer overrun at port 2",
        "1, 131, false, flow control watchdog at port 2",
        "1, 256, false, bad m key in a packet from LID 77",
        "1, 257, false, bad p key in a packet from LID 77",
        "1, 258, false, bad q key in a packet from LID 77",
        "1, 259, false, bad p key at switch in a packet from LID 77",
        "1, 999, false,",
        "0, 128, false,"
    })
    void everyTrapIsRepressedAndThenStartsASweepOrBecomesAnEvent(
            int generic, int number, boolean sweeps, String event) {
        bench.settle();
        int before = subnet.sweeps().newestFirst().size();
        Mad trap = trap(generic, number);

        assertThat(port.repliesOf(subnet, sender, trap))
                .containsExactly(new QuirkyPort.Sent(sender, trap.with(Mad.METHOD, 7), 0));
        assertThat(subnet.sweeps().newestFirst()).hasSize(before + (sweeps ? 1 : 0));
        assertThat(Bench.messages(subnet, EventType.TRAP))
                .map(message -> message.replaceFirst(".*: ", ""))
                .isEqualTo(Stream.ofNullable(event).toList());
    }

    @Test
    void aFloodIsRepressedInFullAlthoughFewOfItsTrapsAreReported() {
        assertThat(IntStream.range(0, 50)
                        .map(time ->
                                port.repliesOf(subnet, sender, trap(1, 129)).size()))
                .containsOnly(1);
    }

    @Test
    void aManagerThatStartsIsNoticedByItsTrapAlone() {
        bench.settle();
        port.sent.clear();

        bench.sim.open(names.portId("far", 1), Role.MANAGER).announce();
        bench.settle();

        assertThat(port.smps(Method.GET, SmInfo.TYPE)).isNotEmpty();
    }

    private static Mad trap(int generic, int number) {
        return Smp.trap(Notice.TYPE
                        .zero()
                        .edit()
                        .set(Notice.IS_GENERIC, generic)
                        .set(Notice.TRAP_NUMBER, number)
                        .set(Notice.LID, 77)
                        .set(Notice.PORT, 2)
                        .build())
                .with(Mad.TRANSACTION_ID, -number);
    }
}
