package dev.heddle.sim;

import dev.heddle.ib.PKey;
import java.util.SplittableRandom;

/**
 * What varies between the management agents of real nodes.
 *
 * @param qibLike like qib: a bad PortInfo Set still applies its valid fields, one for another port of the adapter
 *     succeeds with no effect, and SMInfo needs the M_Key
 * @param partitionCap the P_Key slots of an end port
 * @param enforcementCap the P_Key slots of a switch's external port
 */
record Firmware(
        boolean reregisters,
        boolean multicastTop,
        boolean optimizedSlToVl,
        boolean qibLike,
        int partitionCap,
        int enforcementCap,
        PKey firstKey) {
    static Firmware modern(boolean isSwitch) {
        return new Firmware(!isSwitch, isSwitch, true, false, isSwitch ? 8 : 128, 32, PKey.DEFAULT);
    }

    static Firmware random(boolean isSwitch, SplittableRandom random) {
        return new Firmware(
                !isSwitch && random.nextInt(5) > 0,
                isSwitch && random.nextBoolean(),
                random.nextBoolean(),
                random.nextBoolean(),
                isSwitch ? 8 : 16 << random.nextInt(4),
                32 * random.nextInt(3),
                random.nextBoolean() ? PKey.DEFAULT : PKey.DEFAULT.limited());
    }
}
