package dev.heddle.ib.mad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.ib.Lid;
import dev.heddle.ib.Rate;
import dev.heddle.ib.sa.MultiPathRecord;
import dev.heddle.ib.sa.NodeRecord;
import dev.heddle.ib.sa.Sa;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class MadTest {
    @Test
    void aDirectedGetHasPermissiveLidsAndItsPathFromIndexOne() {
        byte[] expected =
                Hex.bytes(256, "01 81 01 01 0000 00 02 000000000000002a 0015 0000 00000007 0000000000000009 ffff ffff");
        expected[129] = 1;
        expected[130] = (byte) 200;
        Mad get = Smp.get(DirectedPath.of(1, 200), PortInfo.TYPE, 7).with(Smp.M_KEY, 9L);
        assertThat(get.toBytes(42)).isEqualTo(expected);
    }

    @Test
    void aDirectedReplyEchoesPointerPathsAndTheWholeTransactionId() {
        byte[] request = Hex.bytes(256, "01 81 01 02 0000 03 02 1122334455667788 0020 0000 00000001");
        request[129] = 1;
        request[194] = 5;
        byte[] expected = request.clone();
        expected[3] = (byte) 0x81;
        expected[4] = (byte) 0x80;
        expected[5] = 0x1C;
        Mad reply = Mad.wrap(request).response(MadStatus.INVALID_VALUE);
        assertThat(reply.toBytes()).isEqualTo(expected);
        assertThat(reply.status()).isEqualTo(MadStatus.INVALID_VALUE);
    }

    @Test
    void aTrapIsAnsweredByItsRepress() {
        Mad trap = Smp.trap(Notice.linkStateChanged(new Lid(0x21)));
        assertThat(trap.get(Smp.DATA)).isEqualTo(Hex.bytes(64, "81 000002 0080 0021 0000 0021"));
        assertThat(trap.response(MadStatus.OK).toBytes()).startsWith(Hex.bytes(6, "01 01 01 07 0000"));
    }

    @Test
    void aPathHasAtMost63Hops() {
        DirectedPath longest = DirectedPath.of(new int[63]);
        assertThat(longest.canExtend()).isFalse();
        assertThatIllegalArgumentException().isThrownBy(() -> longest.then(1));
    }

    @Test
    void garbledBytesCauseOnlyMalformedMadException() {
        List<Function<Mad, Object>> readers = List.of(
                Mad::toString,
                mad -> mad.response(MadStatus.OK),
                mad -> mad.attribute(NodeInfo.TYPE).nodeType(),
                mad -> mad.attribute(SmInfo.TYPE).state(),
                mad -> mad.attribute(Notice.TYPE).trap(),
                mad -> Sa.records(mad, NodeRecord.TYPE),
                MultiPathRecord::gids,
                mad -> {
                    PortInfo port = mad.attribute(PortInfo.TYPE);
                    return List.of(
                            Rate.of(port.width(), port.speed(port)),
                            port.physicalState(),
                            port.mtuCap(),
                            port.vlCap(),
                            port.state());
                });
        Random random = new Random(1);
        int[] completed = new int[readers.size()];
        for (int round = 0; round < 20_000; round++) {
            byte[] bytes = plausible(random);
            for (int reader = 0; reader < readers.size(); reader++) {
                completed[reader] += survives(readers.get(reader), bytes) ? 1 : 0;
            }
        }
        assertThat(completed).doesNotContain(0, 20_000);
    }

    private static boolean survives(Function<Mad, Object> reader, byte[] bytes) {
        try {
            return reader.apply(Mad.wrap(bytes)) != null;
        } catch (MalformedMadException e) {
            return false;
        }
    }

    /** Mostly small numbers under a header that gets past the first checks. */
    private static byte[] plausible(Random random) {
        byte[] bytes = new byte[256];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) random.nextInt(random.nextBoolean() ? 4 : 256);
        }
        bytes[1] = (byte) new int[] {0x01, 0x81, 0x03, 0x04, 0x55}[random.nextInt(5)];
        bytes[3] = (byte) new int[] {0x01, 0x02, 0x81, 0x12, 0x55}[random.nextInt(5)];
        bytes[16] = 0;
        bytes[17] = (byte) new int[] {0x02, 0x11, 0x15, 0x20, 0x3A}[random.nextInt(5)];
        return Arrays.copyOf(bytes, random.nextBoolean() ? 256 : random.nextInt(300));
    }
}
