package dev.heddle.policy.partition;

import dev.heddle.format.FormatException;
import dev.heddle.format.Lines;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an OpenSM partitions.conf says: the keys and groups that OpenSM gives, or a warning that names the line and the
 * difference. A file with a line that has no safe meaning gives nothing at all.
 *
 * @param partitions by P_Key, the default partition included; none if the file has no rules
 * @param findings the gravest first
 */
public record PartitionFile(List<Partition> partitions, List<ConfWarning> findings) {

    /** Whether it has no rules. */
    public boolean isEmpty() {
        return partitions.isEmpty();
    }

    /** The findings, each with its file and line. */
    public List<String> warnings() {
        return findings.stream().map(ConfWarning::toString).toList();
    }

    /** Its warnings, and one for each partition that an import has left exclusive without the file's saying so. */
    public List<String> warningsAfter(PartitionPolicy imported) {
        if (isEmpty()) {
            return List.of("the file has no rules, so it counts as no file, as in OpenSM, and nothing was changed");
        }
        Stream<String> unmarked = partitions.stream()
                .filter(partition -> !partition.exclusive()
                        && imported.require(partition.key()).exclusive())
                .map(partition ->
                        "partition " + partition.title() + " stays exclusive, though the file lacks the line '"
                                + PartitionFileParser.EXCLUSIVE + partition.key() + "'");
        return Stream.concat(warnings().stream(), unmarked).toList();
    }

    public static PartitionFile read(Path file) {
        return read(file, ConfOptions.UNKNOWN);
    }

    /** @throws FormatException with the line at fault */
    public static PartitionFile read(Path file, ConfOptions options) {
        return Lines.read(file, lines -> new PartitionFileParser(options).parse(lines));
    }

    /** @throws FormatException with the line at fault */
    public static PartitionFile parse(String source, String text) {
        return new PartitionFileParser(ConfOptions.UNKNOWN).parse(Lines.of(source, text));
    }
}
