package dev.heddle.policy.qos;

import com.google.common.collect.Iterables;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** Writes a {@code qos-policy.conf} that means the same to OpenSM. Names are in quotes, without which it drops their blanks. */
public final class QosPolicyWriter {
    private static final int ITEMS_IN_A_LINE = 4;

    private final StringBuilder out = new StringBuilder();

    private QosPolicyWriter() {}

    /** Empty for {@link QosRules#NONE}. */
    public static String write(QosRules rules) {
        QosPolicyWriter writer = new QosPolicyWriter();
        writer.section("port-group", rules.groups(), writer::group);
        writer.section("qos-level", rules.levels(), writer::level);
        writer.section("qos-match-rule", rules.matchRules(), writer::rule);
        writer.ulps(rules);
        return writer.out.toString();
    }

    /** OpenSM takes some empty sections for errors. */
    private <T> void section(String kind, List<T> items, Consumer<T> entries) {
        if (items.isEmpty()) {
            return;
        }
        out.append(kind).append("s\n");
        for (T item : items) {
            out.append("    ").append(kind).append('\n');
            entries.accept(item);
            out.append("    end-").append(kind).append('\n');
        }
        out.append("end-").append(kind).append("s\n");
    }

    private void group(PortGroup group) {
        text("name", group.name());
        text("use", group.use());
        list("port-guid", group.guids().inHex(16));
        names("port-name", group.portNames());
        names("partition", group.partitions());
        list("pkey", group.pKeys().inHex(4));
        list("node-type", group.kinds().stream().map(PortGroup.Kind::name).toList());
    }

    private void level(QosLevel level) {
        text("name", level.name());
        text("use", level.use());
        entry("sl", level.sl());
        Mtu mtu = level.limits().mtu();
        if (mtu != null) {
            entry("mtu-limit", mtu.code() + "  # " + mtu.bytes() + " bytes");
        }
        Rate rate = level.limits().rate();
        if (rate != null) {
            entry("rate-limit", rate.code() + "  # " + rate);
        }
        level.packetLife().ifPresent(life -> entry("packet-life", life));
        list("pkey", level.pKeys().inHex(4));
    }

    private void rule(MatchRule rule) {
        text("use", rule.use());
        names("source", rule.sources());
        names("destination", rule.destinations());
        list("service-id", rule.serviceIds().inHex(16));
        list("qos-class", rule.qosClasses().inDecimal());
        list("pkey", rule.pKeys().inHex(4));
        text("qos-level-name", rule.level().name());
    }

    private void ulps(QosRules rules) {
        if (rules.ulps().isEmpty() && rules.ulpDefault().isEmpty()) {
            return;
        }
        out.append("qos-ulps\n");
        rules.ulpDefault().ifPresent(sl -> out.append("    default : " + sl + "\n"));
        rules.ulps().forEach(ulp -> out.append("    " + ulp.criterion() + " : " + ulp.sl() + "\n"));
        out.append("end-qos-ulps\n");
    }

    private void text(String keyword, String text) {
        names(keyword, text.isEmpty() ? List.of() : List.of(text));
    }

    private void names(String keyword, Collection<?> names) {
        list(keyword, names.stream().map(name -> "\"" + name + "\"").toList());
    }

    private void list(String keyword, List<String> items) {
        Iterables.partition(items, ITEMS_IN_A_LINE).forEach(part -> entry(keyword, String.join(", ", part)));
    }

    private void entry(String keyword, Object value) {
        out.append("        ").append(keyword).append(": ").append(value).append('\n');
    }
}
