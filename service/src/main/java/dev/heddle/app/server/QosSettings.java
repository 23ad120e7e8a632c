package dev.heddle.app.server;

import dev.heddle.ib.NodeType;
import dev.heddle.policy.qos.QosTableText;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The QoS tables of one kind of node. What is not set comes from those for all kinds, or else shares 8 VLs evenly. */
record QosSettings(
        @Nullable String sl2vl,
        @Nullable String vlarbHigh,
        @Nullable String vlarbLow,
        @Nullable Integer highLimit) {
    private static final String ALL = "all";
    private static final int USUAL_VLS = 8;
    private static final Map<String, NodeType> KINDS =
            Map.of("adapters", NodeType.ADAPTER, "switches", NodeType.SWITCH, "routers", NodeType.ROUTER);

    /** @throws IllegalArgumentException naming the setting at fault */
    static QosTablesByType policy(Map<String, QosSettings> byKind) {
        Map<NodeType, QosTables> tables = new EnumMap<>(NodeType.class);
        QosSettings all = byKind.get(ALL);
        QosTables common = all == null ? QosTables.even(USUAL_VLS) : all.over(QosTables.even(USUAL_VLS), ALL);
        if (all != null) {
            KINDS.values().forEach(type -> tables.put(type, common));
        }
        byKind.forEach((kind, settings) -> {
            NodeType type = KINDS.get(kind);
            if (type != null) {
                tables.put(type, settings.over(common, kind));
            } else if (!kind.equals(ALL)) {
                throw new IllegalArgumentException("heddle.qos." + kind + ": write all, adapters, switches or routers");
            }
        });
        return new QosTablesByType(tables);
    }

    private QosTables over(QosTables base, String kind) {
        String prefix = "heddle.qos." + kind + ".";
        int limit = Objects.requireNonNullElse(highLimit, base.highLimit());
        Ranges.check(prefix + "high-limit", limit, 0, 0xFF);
        return new QosTables(
                read(prefix + "sl2vl", sl2vl, QosTableText::slToVl, base.slToVl()),
                read(prefix + "vlarb-high", vlarbHigh, QosTableText::arbitration, base.high()),
                read(prefix + "vlarb-low", vlarbLow, QosTableText::arbitration, base.low()),
                limit);
    }

    private static <T> T read(String name, @Nullable String text, Function<String, T> parser, T otherwise) {
        try {
            return text == null ? otherwise : parser.apply(text);
        } catch (IllegalArgumentException refused) {
            throw new IllegalArgumentException(name + ": " + refused.getMessage(), refused);
        }
    }
}
