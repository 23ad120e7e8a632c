package dev.heddle.policy.partition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.format.FormatException;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.model.Values;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.PortSelector.Keyword;
import dev.heddle.rig.Prerequisites;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionFileTest {
    static final String EVERYTHING = """
            # tenants; one to a rule
            Default=0xffff, ipoib, mtu=5, rate=16 :
                mgid=ff12:401b::16          # its key is filled in
                mgid=ff12::7,Q_Key=0xDEADBEEF,sl=1,mtu=2,scope=2,scope=5,TClass=3,FlowLabel=9
                ALL, ALL_SWITCHES=full, SELF=full ;
            Unkeyed , ipoib : 0x21=full, 34=limi,
                0x23
            ;
            Storage = 0x1 , defmember=full : 0x31, 0x32=limited; Other=0x8001 : 0x33;
            Storage = 1 : defmember=both : 0x34;
            Storage = 0x0001, indx0 : 0x35=FULL ;
            0x300,ipoib,scope=5,scope=2,sl=3,Q_Key=7 : ;
            """;

    private static PartitionPolicy policy(String text) {
        return PartitionPolicy.of(PartitionFile.parse("text", text).partitions(), Set.of());
    }

    private static Partition partition(String text, int key) {
        return policy(text).find(new PKey(key)).orElseThrow();
    }

    @Test
    void aFileWithoutRulesDefinesNotEvenTheDefaultPartition() {
        PartitionFile file = PartitionFile.parse("text", "# none\n;");

        assertThat(file.isEmpty()).isTrue();
        assertThat(file.partitions()).isEmpty();
        assertThat(file.warnings()).isEmpty();
    }

    @Test
    void definitionsWithOneKeyAreMerged() {
        Partition storage = partition(EVERYTHING, 1);

        assertThat(storage.name()).isEqualTo("Storage");
        assertThat(storage.hasIpoib()).isFalse();
        assertThat(storage.members())
                .extracting(Member::access, Member::index0)
                .containsExactly(
                        tuple(Access.FULL, false),
                        tuple(Access.LIMITED, false),
                        tuple(Access.LIMITED, false),
                        tuple(Access.BOTH, false),
                        tuple(Access.FULL, true));
    }

    @Test
    void aMissingKeyIsTheLowestThatTheFileLeavesFree() {
        assertThat(partition(EVERYTHING, 2).members())
                .containsExactly(
                        Values.member(new Guid(0x21), Access.FULL),
                        Values.member(new Guid(0x22), Access.LIMITED),
                        Values.member(new Guid(0x23), Access.LIMITED));
    }

    @Test
    void groupsGetTheirFlagsKeysAndScopes() {
        GroupParameters broadcast = GroupParameters.ipoib(PKey.DEFAULT, Mtu.BYTES_4096, Rate.GBPS_100, 0);
        GroupParameters other =
                new GroupParameters(PKey.DEFAULT, 0xDEADBEEF, Mtu.BYTES_512, Rate.GBPS_10, 1, 3, 9, 0, 18);

        assertThat(partition(EVERYTHING, 0x7FFF).groups())
                .containsEntry(Gid.parse("ff12:401b:ffff::ffff:ffff"), broadcast)
                .containsEntry(Gid.parse("ff12:401b:ffff::16"), broadcast)
                .containsEntry(Gid.parse("ff12::7"), other)
                .containsEntry(Gid.parse("ff15::7"), other)
                .hasSize(4);
        assertThat(partition(EVERYTHING, 0x300).groups())
                .containsOnlyKeys(Gid.parse("ff12:401b:8300::ffff:ffff"), Gid.parse("ff15:401b:8300::ffff:ffff"));
    }

    @Test
    void readsBackWhatItWrites() {
        assertThat(policy(PartitionFileWriter.write(policy(EVERYTHING)))).isEqualTo(policy(EVERYTHING));
    }

    @Test
    void withoutARuleForItTheDefaultPartitionIsLimited() {
        assertThat(partition("A=1: 0x5=fulll;", 0x7FFF).members())
                .containsExactly(Member.of(Keyword.ALL, Access.LIMITED), Member.of(Keyword.SELF, Access.FULL));
        assertThat(PartitionFile.parse("text", "A=1: 0x5=fulll;").warnings())
                .hasSize(2)
                .anyMatch(warning -> warning.contains("line 1: 'fulll' is taken as limited"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            A=1 : ALL=full                         | no closing semicolon
            A=1 ALL=full ;                         | no colon
            A=1 : ALL B=2 : ALL ;                  | lacks its semicolon
            A=1 : 0x1=full 0x2=full ;              | and a comma
            A=0x8000 : ALL ;                       | is not a P_Key
            A=0x10000 : ALL ;                      | is not a P_Key
            A=010 : ALL ;                          | expected a P_Key
            A=1,ipoob : ALL ;                      | unknown flag 'ipoob'
            A=1,ipoib,mtu=2048 : ALL ;             | mtu is a code
            A=1,sl=16 : ALL ;                      | from 0 to 15
            A=1,defmember=all : ALL ;              | defmember must be
            A=1 : node01 ;                         | expected a port GUID
            A=1 : 0002c90300000011 ;               | start with 0x
            A=1 : 0x10002c90300000011 ;            | expected a port GUID
            A=1 : mgid=fe80::1 ;                   | not a multicast address
            A=1 : mgid=ff12:401b:8002::1 ;         | the partition's is 0x8001
            A=1,ipoib : mgid=ff12:401b::1,mtu=5 ;  | MTU and rate
            A=1 : mgid=ff12::1; B=2: mgid=ff12::1; | already in another partition
            """)
    void aFaultNamesItsLine(String line, String cause) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> policy("Default=0x7fff : ALL ;\r\n\r\n" + line))
                .withMessageStartingWith("text, line 3: ")
                .withMessageContaining(cause);
    }

    @Test
    void readsAFileFromARealSite() {
        assertThat(PartitionFile.read(Prerequisites.siteFile("config/bentwire-partitions.conf"))
                        .partitions())
                .allMatch(Partition::hasIpoib)
                .extracting(partition -> partition.key().value())
                .containsExactly(1, 2, 3, 0x1000, 0x7FFF);
    }

    @ParameterizedTest
    @ValueSource(strings = {"$ cat", "[root@head ~]$ ls", "Script done on Monday", "```", "\u00A0rack\u202F1"})
    void anyNameIsReadBackFromTheStore(String name) {
        Partition named = Partition.of(new PKey(1), name);

        assertThat(partition(PartitionFileWriter.write(named), 1)).isEqualTo(named);
    }

    @Test
    void aTitleIsBlamedOnItsOwnLine() {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> policy("Our tenants\n\nA=1 : ALL ;"))
                .withMessageStartingWith("text, line 1: 'Our tenants'");
    }

    @Test
    void aNameInAnotherCaseIsAnotherPartitionWithAWarning() {
        assertThat(PartitionFile.parse("text", "default : ALL=full ;").warnings())
                .anyMatch(warning ->
                        warning.startsWith("text, line 1: 'default' differs from another name only in case"));
    }
}
