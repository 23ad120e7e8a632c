package dev.heddle.policy.partition;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;

/** The ports that one member of a partition stands for. */
public sealed interface PortSelector {
    /** Where several members of a partition cover a port, the last in this order counts. */
    Comparator<PortSelector> WIDEST_FIRST = Comparator.<PortSelector>comparingInt(
                    selector -> selector instanceof Keyword keyword ? keyword.narrowness : Integer.MAX_VALUE)
            .thenComparing(selector -> selector instanceof Port port ? port.guid : Guid.ZERO);

    /** Reads a keyword in either case, or a port GUID. */
    static PortSelector parse(String text) {
        return Keyword.named(text).map(PortSelector.class::cast).orElseGet(() -> new Port(Guid.parse(text)));
    }

    /** One port, which need not be in the fabric. */
    record Port(Guid guid) implements PortSelector {
        public Port {
            if (guid.isZero()) {
                throw new IllegalArgumentException("no port has the GUID 0");
            }
        }

        @Override
        public String toString() {
            return guid.toString();
        }
    }

    /** OpenSM's words for many ports, or for the manager's own. */
    enum Keyword implements PortSelector {
        ALL(0),
        ALL_CAS(1),
        ALL_SWITCHES(2),
        ALL_ROUTERS(3),
        SELF(4);

        private final int narrowness;

        Keyword(int narrowness) {
            this.narrowness = narrowness;
        }

        public static Optional<Keyword> named(String text) {
            return Arrays.stream(values())
                    .filter(keyword -> keyword.name().equalsIgnoreCase(text))
                    .findFirst();
        }

        public boolean covers(NodeType type, boolean isManager) {
            return switch (this) {
                case ALL -> true;
                case ALL_CAS -> type == NodeType.ADAPTER;
                case ALL_SWITCHES -> type == NodeType.SWITCH;
                case ALL_ROUTERS -> type == NodeType.ROUTER;
                case SELF -> isManager;
            };
        }
    }
}
