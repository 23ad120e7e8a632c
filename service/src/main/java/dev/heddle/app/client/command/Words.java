package dev.heddle.app.client.command;

import dev.heddle.api.v1.CutOff;
import dev.heddle.api.v1.LinkRef;
import dev.heddle.api.v1.NodeRef;
import dev.heddle.api.v1.Partition;
import dev.heddle.api.v1.PortRef;
import dev.heddle.model.topology.Labels;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The API's references and figures as people read them. */
final class Words {
    private Words() {}

    static String of(NodeRef node) {
        return node.getLabel().isEmpty() ? name(node.getDescription(), node.getGuid()) : node.getLabel();
    }

    static String of(PortRef port) {
        if (!port.getLabel().isEmpty()) {
            return port.getLabel();
        }
        if (port.getNodeGuid().isEmpty()) {
            return port.getPortGuid();
        }
        return name(port.getDescription(), port.getNodeGuid())
                + (port.getPort() == 0 ? "" : "[" + port.getPort() + "]");
    }

    static String of(LinkRef link) {
        return link(link.getA(), link.getB());
    }

    static String link(PortRef a, PortRef b) {
        return of(a) + " - " + of(b);
    }

    static String name(String description, String guid) {
        return description.isBlank() ? guid : Labels.shorten(description);
    }

    /** The last part of a resource name. */
    static String id(String resource) {
        return resource.substring(resource.lastIndexOf('/') + 1);
    }

    static String of(Partition partition) {
        return partition.getDisplayName().isEmpty()
                ? partition.getPkey()
                : partition.getDisplayName() + " (" + partition.getPkey() + ")";
    }

    /** With at most two decimals, and no zero at their end. */
    static String number(double value) {
        long hundredths = Math.round(value * 100);
        return hundredths % 100 == 0 ? Long.toString(hundredths / 100) : Double.toString(hundredths / 100.0);
    }

    static String gbps(double rate) {
        return number(rate) + " Gb/s";
    }

    static String percent(double share) {
        return Math.round(share * 100) + "%";
    }

    static String seconds(double seconds) {
        return seconds < 1 ? Math.round(seconds * 1000) + " ms" : number(seconds) + " s";
    }

    /** As flags and prose spell a constant: {@code ALL_TO_ALL} is {@code all-to-all}. */
    static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static <T> String all(List<T> items, Function<T, String> text) {
        return some(items, items.size(), items.size(), text);
    }

    /** The first few of {@code total} things, of which the list may hold only some, and how many more there are. */
    static <T> String some(List<T> items, int total, int most, Function<T, String> text) {
        List<String> shown = new ArrayList<>();
        for (T item : items.subList(0, Math.min(most, items.size()))) {
            shown.add(text.apply(item));
        }
        return String.join(", ", shown) + (total > shown.size() ? " and " + (total - shown.size()) + " more" : "");
    }

    /** Empty if nobody is cut off. */
    static String of(CutOff cut) {
        List<String> parts = new ArrayList<>();
        if (cut.getManager()) {
            parts.add("this manager");
        }
        if (cut.getHostCount() > 0) {
            parts.add(Counted.of(cut.getHostCount(), "host port") + ": "
                    + some(cut.getHostsList(), cut.getHostCount(), 20, Words::of));
        }
        if (cut.getSwitchCount() > 0) {
            parts.add(Counted.of(cut.getSwitchCount(), "switch") + ": "
                    + some(cut.getSwitchesList(), cut.getSwitchCount(), 20, Words::of));
        }
        return String.join("; ", parts);
    }
}
