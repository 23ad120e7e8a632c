package dev.heddle.format;

import dev.heddle.model.topology.Node;
import java.util.regex.Pattern;

/** Node descriptions made safe for files whose readers know no escapes. A host's owner chooses them. */
final class Descriptions {
    /** What ends a line or a field, or starts an option, for ibsim, ibdmchk, OpenSM or a terminal. */
    private static final Pattern STRUCTURE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}\"'{}=]");

    /** NodeDescription holds no more, and other programs have buffers to match. */
    private static final int MAX = 64;

    private Descriptions() {}

    static String plain(Node node) {
        String text = node.description();
        return STRUCTURE
                .matcher(text.substring(0, Math.min(MAX, text.length())))
                .replaceAll("_");
    }
}
