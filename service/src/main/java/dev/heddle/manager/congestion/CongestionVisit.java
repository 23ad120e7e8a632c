package dev.heddle.manager.congestion;

import dev.heddle.ib.congestion.CaCongestionSetting;
import dev.heddle.ib.congestion.Congestion;
import dev.heddle.ib.congestion.CongestionControlTable;
import dev.heddle.ib.congestion.CongestionInfo;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.manager.snapshot.PortStanding.Kind;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.port.CongestionPolicy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** One visit to a switch or an adapter port. It reads each attribute, and writes those that differ. */
final class CongestionVisit {
    private static final Set<MadStatus> UNSUPPORTED =
            Set.of(MadStatus.BAD_VERSION, MadStatus.UNSUPPORTED_METHOD, MadStatus.UNSUPPORTED_ATTRIBUTE);

    /** @param shownBy whether an answer shows the value */
    private record Item(Attribute<?> value, int modifier, Predicate<Mad> shownBy) {}

    private final CongestionPolicy policy;
    private final Deque<Item> items = new ArrayDeque<>();
    private boolean asksCapacity;
    private boolean writing;

    CongestionVisit(Node node, CongestionPolicy policy) {
        this.policy = policy;
        if (node.isSwitch()) {
            items.add(new Item(
                    policy.switches(),
                    0,
                    answer ->
                            answer.attribute(SwitchCongestionSetting.TYPE).holds(policy.switches(), node.portCount())));
            return;
        }
        asksCapacity = true;
        // The table goes first, since the setting holds indexes into it.
        for (int i = 0; i < policy.table().size(); i++) {
            int block = i;
            CongestionControlTable entries = policy.table().get(block);
            items.add(new Item(
                    entries,
                    block,
                    answer -> answer.attribute(CongestionControlTable.TYPE).holds(entries, block)));
        }
        items.add(new Item(
                policy.adapters(),
                0,
                answer -> answer.attribute(CaCongestionSetting.TYPE).holds(policy.adapters())));
    }

    Mad request() {
        if (asksCapacity) {
            return Congestion.get(CongestionInfo.TYPE, 0, policy.key());
        }
        Item item = items.element();
        return writing
                ? Congestion.set(item.value(), item.modifier(), policy.key())
                : Congestion.get(item.value().type(), item.modifier(), policy.key());
    }

    /** Takes the outcome of {@link #request}. Returns how the node stands, if that ends the visit. */
    Optional<Kind> take(Outcome outcome) {
        if (!(outcome instanceof Outcome.Answered answer) || answer.status().equals(MadStatus.BUSY)) {
            return Optional.of(Kind.CONGESTION_CONTROL_SILENT);
        }
        if (UNSUPPORTED.contains(answer.status())) {
            return Optional.of(Kind.CONGESTION_CONTROL_UNSUPPORTED);
        }
        if (asksCapacity) {
            asksCapacity = false;
            // Half a table must not be left behind. A port that names no capacity is left to refuse the first block.
            return outcome.attribute(CongestionInfo.TYPE)
                    .map(info -> info.get(CongestionInfo.CONTROL_TABLE_CAP))
                    .filter(blocks -> blocks > 0 && blocks < policy.table().size())
                    .map(blocks -> Kind.CONGESTION_CONTROL_REFUSED);
        }
        if (outcome.isOk() && items.element().shownBy().test(answer.response())) {
            items.remove();
            writing = false;
            return items.isEmpty() ? Optional.of(Kind.CONGESTION_CONTROL_SET) : Optional.empty();
        }
        if (writing) {
            return Optional.of(Kind.CONGESTION_CONTROL_REFUSED);
        }
        writing = true;
        return Optional.empty();
    }
}
