package dev.heddle.policy.partition;

import dev.heddle.format.FormatException;
import dev.heddle.format.Lines;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an OpenSM partitions.conf says. A file with any fault gives nothing at all.
 *
 * @param partitions by P_Key, the default partition included; none if the file has no rules
 * @param warnings what OpenSM's manual lets pass, but may not be what was meant
 * @param isEmpty whether it has no rules
 */
public record PartitionFile(List<Partition> partitions, List<String> warnings, boolean isEmpty) {
    /** Its warnings, and one for each partition that an import has left exclusive without the file's saying so. */
    public List<String> warningsAfter(PartitionPolicy imported) {
        Stream<String> unmarked = partitions.stream()
                .filter(partition -> !partition.exclusive()
                        && imported.require(partition.key()).exclusive())
                .map(partition ->
                        "partition " + partition.title() + " stays exclusive, though the file lacks the line '"
                                + PartitionFileParser.EXCLUSIVE + partition.key() + "'");
        return Stream.concat(warnings.stream(), unmarked).toList();
    }

    /** @throws FormatException with the line at fault */
    public static PartitionFile read(Path file) {
        return Lines.read(file, lines -> new PartitionFileParser().parse(lines));
    }

    /** @throws FormatException with the line at fault */
    public static PartitionFile parse(String source, String text) {
        return new PartitionFileParser().parse(Lines.of(source, text));
    }
}
