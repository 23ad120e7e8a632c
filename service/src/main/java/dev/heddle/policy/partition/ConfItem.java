package dev.heddle.policy.partition;

import dev.heddle.format.Place;
import java.util.List;
import java.util.stream.Stream;

/**
 * What stands between two commas in partitions.conf: a name, and perhaps {@code =} and a value.
 *
 * @param hasValue whether it has the {@code =}, since OpenSM tells an empty value from none
 */
record ConfItem(Place place, String name, String value, boolean hasValue) {

    static List<ConfItem> split(Place place, String text) {
        return Stream.of(text.split(",", -1))
                .map(item -> item.split("=", 2))
                .map(parts -> new ConfItem(
                        place, parts[0].strip(), parts.length == 1 ? "" : parts[1].strip(), parts.length > 1))
                .toList();
    }

    boolean isEmpty() {
        return name.isEmpty() && !hasValue;
    }

    /** For a message. */
    String quoted() {
        return Place.quote(hasValue ? name + "=" + value : name);
    }

    /** Advice to add to a message, if this looks like two items. */
    String commaHint() {
        return (name + value).chars().anyMatch(Character::isWhitespace) ? "; is a comma missing?" : "";
    }
}
