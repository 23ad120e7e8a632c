package dev.heddle.policy.qos;

import static dev.heddle.policy.qos.QosSamples.rules;
import static dev.heddle.policy.qos.QosSamples.section;
import static dev.heddle.policy.qos.QosSamples.ulps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heddle.format.FormatException;
import dev.heddle.format.KeywordLine;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.qos.NumberRanges.Span;
import dev.heddle.policy.qos.PortGroup.PortName;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QosPolicyFileTest {
    private static final String DEFAULT = ulps("default : 0");

    @Test
    void everyKeywordIsRead() {
        QosPolicyFile file = QosPolicyFile.parse("test", QosSamples.FULL);

        assertThat(file.warnings()).isEmpty();
        assertThat(file.rules().allRules()).hasSize(14);
        assertThat(file.rules().allRules().get(0))
                .isEqualTo(new MatchRule(
                        "disks, by class: 7 to 9",
                        List.of("Virtual Servers"),
                        List.of("Storage", "Tenants"),
                        new NumberRanges(List.of(new Span(22, 22), new Span(0x10000, 0x1FFFF))),
                        new NumberRanges(List.of(new Span(7, 9), new Span(11, 11))),
                        NumberRanges.of(0xF00, 0xFFF),
                        new QosLevel(
                                "Bulk",
                                "",
                                1,
                                new PathLimits(Mtu.BYTES_2048, Rate.GBPS_40),
                                OptionalInt.of(12),
                                NumberRanges.of(0xF00, 0xF00))));
        List<PortGroup> groups = file.rules().groups();
        assertThat(groups.get(0).use()).isEqualTo("rack #4");
        assertThat(groups.get(0).guids().spans()).hasSize(2);
        assertThat(groups.get(1).portNames()).containsExactly(new PortName("vs1 HCA-1", 1), new PortName("vs2", 2));
        assertThat(groups.get(1).kinds()).containsExactly(PortGroup.Kind.CA, PortGroup.Kind.SELF);
        assertThat(groups.get(2).partitions()).containsExactly("blue");
    }

    @Test
    void whatIsWrittenReadsBackTheSame() {
        QosRules rules = rules(QosSamples.FULL);

        assertThat(QosPolicyFile.parse("test", QosPolicyWriter.write(rules)))
                .isEqualTo(new QosPolicyFile(rules, List.of()));
        assertThat(rules("\uFEFF" + QosSamples.FULL.replace("\n", "\r\n"))).isEqualTo(rules);
        assertThat(rules("qos-levels qos-level name: default\nsl:\n1\nend-qos-level end-qos-levels"))
                .isEqualTo(rules(section("qos-level", "name: default", "sl: 1")));
    }

    @Test
    void aFileOfCommentsAndEmptySectionsIsNoPolicy() {
        assertThat(rules("# nothing\nqos-levels\nend-qos-levels\n")).isEqualTo(QosRules.NONE);
        assertThat(QosPolicyWriter.write(QosRules.NONE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            qos-level | name: a;sl: 16                    | 4 | from 0 to 15
            qos-level | name: a                           | 2 | has no 'sl:'
            qos-level | name: a;sl: 1;sl: 2               | 5 | one 'sl:' at most
            qos-level | name: a;sl: 1;mtu-limit: 2048     | 5 | is a code
            qos-level | name: a;sl: 1;rate-limit: 100     | 5 | is a code
            qos-level | name: a;sl: 1;packet-life: 64     | 5 | from 0 to 63
            qos-level | name: a;sl 1                      | 4 | not 'sl 1'
            qos-level | name: a;sl: 1;pkey: 0x10000       | 5 | a P_Key
            qos-level | name: a;sl: 1;qos-level           | 5 | end-qos-level
            port-group | name: a;port-guid: 2c90300001234 | 4 | with 0x
            port-group | name: a;port-guid: 0x1,          | 4 | a comma too many
            port-group | name: a;port-name: gpu01         | 4 | /P1
            port-group | name: a;node-type: HCA           | 4 | expected CA
            qos-match-rule | qos-level-name: none         | 3 | no qos-level
            qos-match-rule | source: x;qos-level-name: y  | 3 | no port-group
            qos-match-rule | qos-class: 4096              | 3 | from 0 to 4095
            """)
    void aFaultNamesItsLine(String kind, String entries, int line, String words) {
        assertRefused(section(kind, entries.split(";", -1)) + DEFAULT, line, words);
    }

    @Test
    void soDoesOneOfTheSimpleSectionOrTheWhole() {
        assertRefused(ulps("default : 0", "nvme : 1"), 3, "not 'nvme : 1'");
        assertRefused(ulps("default : 0", "any, pkey : 1"), 3, "expected a line such as");
        assertRefused(ulps("default : 0", "iser, port-num 65536 : 1"), 3, "from 0 to 65535");
        assertRefused(ulps("default : 0", "iser"), 3, "expected a colon");
        assertRefused(ulps("iser : 1"), 0, "there is no default");
        assertRefused("qos-ulps\ndefault : 0\n", 1, "cut short");
        assertRefused("qos-setup\n" + DEFAULT, 2, "expected end-qos-setup");
        assertRefused("Default=0x7fff : ALL ;", 1, "expected port-groups");
    }

    @Test
    void sizesAreLimited() {
        assertRefused(ulps("iser : 1\n".repeat(QosPolicyParser.MAX_OF_A_KIND + 1)), 1026, "at most 1024 rules");
        assertRefused("#" + "x".repeat(KeywordLine.MAX_FILE_LENGTH), 1, "longer than");
        String shortGuids =
                IntStream.range(0, 110_000).mapToObj(i -> "" + 2 * i).collect(Collectors.joining(","));
        assertRefused(section("port-group", "name: a", "port-guid: " + shortGuids) + DEFAULT, 0, "written out");
    }

    private static void assertRefused(String text, int line, String words) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> rules(text))
                .withMessageContaining(words)
                .satisfies(refusal -> assertThat(refusal.line()).isEqualTo(line));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            qos-level | name: a;sl: 010                     | line 4: 010 begins with 0, so as in OpenSM it is octal for 8
            qos-level | name: a;sl: 1;path-bits: 2,4-8      | line 5: path-bits has no effect
            qos-level | name: a;sl: 1;mtu-limit: 6          | line 5: mtu-limit 6 limits nothing
            qos-level | name: a;sl: 1;pkey: 0x10-0x8001     | line 5: 0x0010-0x8001 has the membership bit
            qos-level | name: default;sl: 1                 | line 8: this default has no effect
            port-group | name: a;port-name: gpu01 mlx5_0/P1 | line 4: 'gpu01 mlx5_0/P1' names that port here
            """)
    void whatMayNotBeMeantIsAWarning(String kind, String entries, String warning) {
        assertThat(QosPolicyFile.parse("test", section(kind, entries.split(";", -1)) + DEFAULT)
                        .warnings())
                .singleElement()
                .asString()
                .contains(warning);
    }

    @Test
    void theFirstOfTwoLevelsWithOneNameCountsAndSetupIsIgnored() {
        QosPolicyFile file = QosPolicyFile.parse(
                "test",
                section("qos-level", "name: DEFAULT", "sl: 1")
                        + section("qos-level", "name: Default", "sl: 2")
                        + "qos-setup\nsl2vl-tables\nsl2vl-scope\nfrom: *\nend-sl2vl-scope\nend-sl2vl-tables\nend-qos-setup\n");

        assertThat(file.rules().defaultLevel().orElseThrow().sl()).isEqualTo(1);
        assertThat(file.warnings()).hasSize(2);
    }

    @Test
    void rangesHoldWhatTheirSpansDoUpToTheLargestNumber() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            long base = List.of(0L, Long.MAX_VALUE - 15, -32L).get(round % 3);
            List<Span> spans = Stream.generate(() -> Span.between(base + random.nextInt(32), base + random.nextInt(32)))
                    .limit(random.nextInt(4))
                    .toList();
            NumberRanges ranges = new NumberRanges(spans);
            for (int offset = 0; offset < 32; offset++) {
                int at = offset;
                assertThat(ranges.contains(base + at))
                        .isEqualTo(
                                spans.stream().anyMatch(span -> span.first() - base <= at && at <= span.last() - base));
            }
        }
    }
}
