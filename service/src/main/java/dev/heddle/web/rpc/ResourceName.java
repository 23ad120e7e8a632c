package dev.heddle.web.rpc;

import com.google.common.base.Splitter;
import dev.heddle.model.topology.PortId;
import java.util.List;

/**
 * A resource name in a request, such as {@code subnets/default/nodes/0x2c90300000010}.
 *
 * @param field the request field that holds it, for errors
 * @param id the identifier within the subnet's collection; empty in the name of a subnet or of a singleton
 */
record ResourceName(String field, String subnet, String id) {
    private static final String ANY = "*";

    /** The subnet in a request's {@code parent}. */
    static ResourceName parent(String text) {
        return matching("parent", text, "subnets/*");
    }

    /** A member of one of a subnet's collections. */
    static ResourceName of(String field, String text, String collection) {
        return matching(field, text, "subnets/*/" + collection + "/*");
    }

    /** The last part of the resource name of a port, or of what is named after one. */
    static String idOf(PortId port) {
        return port.node() + "-" + port.number();
    }

    /** A name of any shape that starts with a subnet. The shape is written as in an HTTP binding. */
    static ResourceName matching(String field, String text, String shape) {
        List<String> wanted = Splitter.on('/').splitToList(shape);
        List<String> given = Splitter.on('/').limit(wanted.size() + 1).splitToList(text);
        boolean fits = given.size() == wanted.size();
        for (int i = 0; fits && i < wanted.size(); i++) {
            fits = wanted.get(i).equals(ANY)
                    ? !given.get(i).isEmpty()
                    : wanted.get(i).equals(given.get(i));
        }
        if (!fits) {
            throw Errors.invalid(
                    field,
                    "must look like " + shape.replaceFirst("\\*", "default").replace(ANY, "ID") + ", not '" + text
                            + "'");
        }
        return new ResourceName(field, given.get(1), given.size() > 3 ? given.get(3) : "");
    }
}
