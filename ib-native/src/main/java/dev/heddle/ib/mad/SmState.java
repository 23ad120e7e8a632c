package dev.heddle.ib.mad;

import java.util.Arrays;

/** The states that a subnet manager reports in SMInfo. */
public enum SmState {
    NOT_ACTIVE(0),
    DISCOVERING(1),
    STANDBY(2),
    MASTER(3);

    private final int code;

    SmState(int code) {
        this.code = code;
    }

    static SmState ofCode(int code) {
        return Arrays.stream(values())
                .filter(state -> state.code == code)
                .findFirst()
                .orElseThrow(() -> new MalformedMadException("unknown SM state " + code));
    }

    public int code() {
        return code;
    }
}
