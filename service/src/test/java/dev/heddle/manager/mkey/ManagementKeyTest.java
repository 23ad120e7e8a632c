package dev.heddle.manager.mkey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.ib.Guid;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagementKeyTest {
    /** Another derivation would lock a new version out of its own fabric. The value is from Python's hashlib and hmac. */
    @Test
    void theDerivationStaysAsItIs() {
        assertThat(KeySecret.perPort(0x0123_4567_89AB_CDEFL).keyOf(new Guid(0x0002_C903_0000_0011L)))
                .isEqualTo(0x1479faa06be12748L);
    }

    @ParameterizedTest
    @CsvSource({"0,0,1", "0,60,1", "1,0,1", "2,0,1", "3,0,1", "2,60,2", "3,60,3"})
    void keysForEachPortAreHiddenAndGuardGetsOnlyWithALease(int level, int lease, int inForce) {
        assertThat(new ManagementKey(Keys.PER_PORT, level, lease, List.of(), ListedKeys.NONE).levelInForce())
                .isEqualTo(inForce);
    }

    @Test
    void aKeyThatPortsHaveHeldIsNoSecret() {
        long secret = Keys.PER_PORT.value();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Keys.key(Keys.PER_PORT, 1, KeySecret.common(secret)))
                .withMessageContaining("needs a new one");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ManagementKey(
                        Keys.PER_PORT, 1, 0, List.of(), new ListedKeys(Map.of(new Guid(1), secret), Map.of())));
    }
}
