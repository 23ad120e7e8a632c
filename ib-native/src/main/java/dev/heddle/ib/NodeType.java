package dev.heddle.ib;

import java.util.Arrays;
import java.util.Optional;

/** What a node is, by the codes of NodeInfo. */
public enum NodeType {
    ADAPTER(1),
    SWITCH(2),
    ROUTER(3);

    private final int code;

    NodeType(int code) {
        this.code = code;
    }

    public static Optional<NodeType> ofCode(int code) {
        return Arrays.stream(values()).filter(type -> type.code == code).findFirst();
    }

    public int code() {
        return code;
    }
}
