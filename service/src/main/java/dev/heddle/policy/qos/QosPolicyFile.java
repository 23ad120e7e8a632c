package dev.heddle.policy.qos;

import dev.heddle.format.FormatException;
import dev.heddle.format.Lines;
import java.nio.file.Path;
import java.util.List;

/**
 * What an OpenSM {@code qos-policy.conf} says. A file with any fault gives nothing at all, and OpenSM runs without it.
 *
 * @param rules {@link QosRules#NONE} if the file has nothing but comments and empty sections
 * @param warnings each with its line: what has no effect, or another than it seems to have or has under OpenSM
 */
public record QosPolicyFile(QosRules rules, List<String> warnings) {
    /** @throws FormatException with the line at fault */
    public static QosPolicyFile read(Path file) {
        return Lines.read(file, lines -> new QosPolicyParser(lines).parse());
    }

    /** @throws FormatException with the line at fault */
    public static QosPolicyFile parse(String source, String text) {
        return new QosPolicyParser(Lines.of(source, text)).parse();
    }
}
