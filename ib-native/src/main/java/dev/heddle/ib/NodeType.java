package dev.heddle.ib;

import java.util.Optional;

/** What a node is, by the codes of NodeInfo. */
public enum NodeType {
    ADAPTER(1),
    SWITCH(2),
    ROUTER(3);

    private static final NodeType[] BY_CODE = values();

    private final int code;

    NodeType(int code) {
        this.code = code;
    }

    public static Optional<NodeType> ofCode(int code) {
        return code >= 1 && code <= BY_CODE.length ? Optional.of(BY_CODE[code - 1]) : Optional.empty();
    }

    public int code() {
        return code;
    }
}
