package dev.heddle.ib.mad;

import java.util.Arrays;
import java.util.Optional;

/** The generic traps of subnet management, with their numbers and notice types. */
public enum Trap {
    GID_IN_SERVICE(64, 3),
    GID_OUT_OF_SERVICE(65, 3),
    GROUP_CREATED(66, 3),
    GROUP_DELETED(67, 3),
    LINK_STATE_CHANGED(128, 1),
    LINK_INTEGRITY(129, 1),
    BUFFER_OVERRUN(130, 1),
    FLOW_CONTROL_WATCHDOG(131, 1),
    LOCAL_CHANGE(144, 4),
    SYSTEM_IMAGE_GUID_CHANGED(145, 4),
    BAD_M_KEY(256, 2),
    BAD_P_KEY(257, 2),
    BAD_Q_KEY(258, 2),
    BAD_P_KEY_AT_SWITCH(259, 2);

    private final int number;
    private final int noticeType;

    Trap(int number, int noticeType) {
        this.number = number;
        this.noticeType = noticeType;
    }

    public static Optional<Trap> ofNumber(int number) {
        return Arrays.stream(values()).filter(trap -> trap.number == number).findFirst();
    }

    public int number() {
        return number;
    }

    /** 1 is urgent, 2 security, 3 subnet management and 4 informational. */
    public int noticeType() {
        return noticeType;
    }
}
