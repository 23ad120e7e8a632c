package dev.heddle.ib.mad;

import java.util.Arrays;
import java.util.Optional;

/** What one manager asks of another, as the modifier of a Set of SMInfo. */
public enum SmControl {
    HANDOVER(1),
    ACKNOWLEDGE(2),
    DISABLE(3),
    STANDBY(4),
    DISCOVER(5);

    private final int modifier;

    SmControl(int modifier) {
        this.modifier = modifier;
    }

    public static Optional<SmControl> ofModifier(int modifier) {
        return Arrays.stream(values())
                .filter(control -> control.modifier == modifier)
                .findFirst();
    }

    public int modifier() {
        return modifier;
    }
}
