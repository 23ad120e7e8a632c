package dev.heddle.policy.partition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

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
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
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
            Storage = 0x0001, indx0 : 0x35=full ;
            0x300,ipoib,scope=5,scope=2,sl=3,Q_Key=7 : ;
            """;

    private static PartitionPolicy policy(String text) {
        return PartitionPolicy.of(PartitionFile.parse("text", text).partitions(), Set.of());
    }

    private static Partition partition(String text, int key) {
        return policy(text).find(new PKey(key)).orElseThrow();
    }

    @Test
    void letterCaseChangesNoPartition() {
        String typed = "A=0x10, IPoIB, MTU=5, INDX0, DefMember=FULL : 0x5, 0x6=Limited, MGID=FF12::7, SL=1 ;";
        String clean = "A=0x10, ipoib, mtu=5, indx0, defmember=full : 0x5, 0x6=limited, mgid=ff12::7, sl=1 ;";

        assertThat(PartitionFile.parse("text", typed).partitions())
                .isEqualTo(PartitionFile.parse("text", clean).partitions());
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
        IntFunction<GroupParameters> withHops =
                hops -> new GroupParameters(PKey.DEFAULT, 0xDEADBEEF, Mtu.BYTES_512, Rate.GBPS_100, 1, 3, 9, hops, 18);

        assertThat(partition(EVERYTHING, 0x7FFF).groups())
                .containsEntry(Gid.parse("ff12:401b:ffff::ffff:ffff"), broadcast)
                .containsEntry(Gid.parse("ff12:401b:ffff::16"), broadcast)
                .containsEntry(Gid.parse("ff12::7"), withHops.apply(0))
                .containsEntry(Gid.parse("ff15::7"), withHops.apply(255))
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
            A=1 : ALL=                             | is the file cut short
            A=1 : ALL=full, 0x0002c9               | is the file cut short
            A=1 ALL=full ;                         | no colon
            A=1 : ALL B=2 : ALL ;                  | lacks its semicolon
            A=1 : 0x1 0x2 ;                        | is a comma missing
            A=7ffe : ALL ;                         | expected a P_Key
            A=1 : node01 ;                         | expected a port GUID
            A=1 : 0002c90300000011 ;               | start with 0x
            """)
    void aFaultNamesItsLine(String line, String cause) {
        assertThatExceptionOfType(FormatException.class)
                .isThrownBy(() -> policy("Default=0x7fff : ALL ;\r\n\r\n" + line))
                .withMessageStartingWith("text, line 3: ")
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            A=1 : ALL=full                              | REMARK | no closing semicolon
            A=1 : 0x1=full 0x2=full ;                   | REMARK | as limited, as OpenSM takes it; is a comma missing?
            A=1, rate=3 mtu=4 : ALL ;                   | REMARK | as rate=3, as OpenSM takes it; is a comma missing?
            A=1 : ALL=fulll ;                           | REMARK | 'fulll' is taken as limited
            A=1 : ALL=FULL ;                            | KEYS   | 'FULL' counts as full
            A=1, IPoIB : ALL=full ;                     | GROUPS | 'IPoIB' counts as ipoib
            A=1 : ALL= ;                                | REMARK | 'ALL=' is taken as full
            A=0x8000 : ALL ;                            | REMARK | is not a P_Key
            A=0x17fff : ALL=full ;                      | REMARK | as the P_Key 0x7fff
            A=010 : ALL ;                               | REMARK | as the P_Key 0x0008
            A=1,ipoob : ALL ;                           | REMARK | 'ipoob' is passed over
            A=1,sl=16 : ALL ;                           | REMARK | from 0 to 15
            A=1,defmember=all : ALL ;                   | REMARK | defmember is full, limited or both
            A=1 : ALL, mgid=ff12::1, 0x5=full ;         | REMARK | '0x5=full' is passed over
            A=1 : ALL, mgid=ff12:401b:8002::1, ;        | REMARK | the partition's is 0x8001
            A=1,ipoib : ALL, mgid=ff12:401b::1,mtu=5 ;  | REMARK | MTU and rate
            Default, ipoib, mtu=5, rate=7 : ALL=full ;  | REMARK | the flags of line 1 (mtu=4,rate=3)
            caf\uFFFD=1 : ALL ;                         | REMARK | the name becomes 'caf?'
            A=1,ipoib,mtu=2048 : ALL ;                  | GROUPS | in partition 0x0001, 'mtu=2048' is passed over
            A=1,ipoib,scope=5 : ALL ;                   | GROUPS | OpenSM makes only the link-local one
            A=1,sl=2 : ALL ;                            | GROUPS | OpenSM without qos uses SL 0
            A=1 : 0x5=both ;                            | KEYS   | without allow_both_pkeys
            A=1 : 0x5=full ; A=1 : ALL=limited ;        | KEYS   | 0x0000000000000005 of line 2 stays full, where OpenSM makes it limited
            A : 0x5 ; B=1 : 0x6 ;                       | KEYS   | gets 0x0002, where OpenSM gives it 0x0001 and so makes one partition of it and 'B'
            A=1,indx0 : ALL ; B=2,indx0 : 0x5 ;         | KEYS   | asks for index 0, as a member of 0x0001 does
            Default : 0x5=limited ;                     | KEYS   | the manager's port stays a full member
            A=1 : ALL_VCAS=full, 0x5 ;                  | FILE   | virtual ports, which are not programmed
            A=1 : all ;                                 | FILE   | OpenSM rejects a file with 'all' for ALL
            A=1 : ALL ;;                                | FILE   | a semicolon that begins a line or follows another
            A=1 :\u00A0ALL ;                            | FILE   | invisible characters
            """)
    void aDoubtfulLineGetsOneWarning(String line, ConfWarning.Kind kind, String text) {
        assertThat(PartitionFile.parse("text", "Default=0x7fff, ipoib : ALL=full ;\n" + line + "\n")
                        .findings())
                .singleElement()
                .satisfies(warning -> {
                    assertThat(warning.toString()).startsWith("text, line 2: ").contains(text);
                    assertThat(warning.kind()).isEqualTo(kind);
                });
    }

    @Test
    void theFirstRuleWithIpoibGivesTheBroadcastGroup() {
        assertThat(partition("A=1, mtu=2 : ; A=1, ipoib, rate=7 : ; A=1, ipoib, mtu=5 : ALL ;", 1)
                        .parameters())
                .isEqualTo(GroupParameters.ipoib(new PKey(1), Mtu.BYTES_2048, Rate.GBPS_40, 0));
    }

    @Test
    void pathsKeepTheirSlWhereOpenSmTakesThatOfTheLastRule() {
        assertThat(PartitionFile.parse("text", "A=1, ipoib, sl=3 : 0x5 ;\nA=1 : 0x6 ;")
                        .warnings())
                .anyMatch(warning -> warning.startsWith("text, line 2: in partition 0x0001, paths get SL 3"));
    }

    @Test
    void remarksCannotCrowdOutADifference() {
        String text = "A=1 : 0x5=fulll ;\n".repeat(5000) + "A=1 : ALL=full ;\n";

        assertThat(PartitionFile.parse("text", text).warnings())
                .hasSizeLessThan(110)
                .first(STRING)
                .startsWith("text, line 5001: ");
    }

    @Test
    void aLineThatOpenSmWouldCutInTwoIsRead() {
        PartitionFile file = PartitionFile.parse("text", "A=1 : " + "0x0002c90300000011, ".repeat(300) + "0x5 ;");

        assertThat(file.partitions().get(0).members()).hasSize(2);
        assertThat(file.warnings().get(0)).contains("line 1: OpenSM can misread or reject a file with a line of over");
    }

    @Test
    void anyPartitionIsReadBackFromItsExportAndFromTheStore() {
        int read = 0;
        for (int seed = 0; seed < 500; seed++) {
            String text = GeneratedConf.of(seed, List.of(0x11L, 0x21L, 0x31L));
            if (catchThrowableOfType(FormatException.class, () -> policy(text)) == null) {
                PartitionPolicy policy = policy(text);
                assertThat(policy(PartitionFileWriter.write(policy))).as(text).isEqualTo(policy);
                policy.partitions()
                        .values()
                        .forEach(partition -> assertThat(StoredDefinition.read(StoredDefinition.write(partition)))
                                .isEqualTo(partition.withMembers(List.of())));
                read++;
            }
        }
        assertThat(read).isGreaterThan(400);
    }

    @Test
    void aStoredGroupInheritsNothing() {
        Partition stored = StoredDefinition.read(
                "\nA=0x0001,ipoib,mtu=5,rate=3,sl=2,Q_Key=0x7,scope=5 :\n    mgid=ff12::7,mtu=4,rate=3,scope=2 ;\n");

        assertThat(stored.ipoibScopes()).containsExactly(5);
        assertThat(stored.otherGroups())
                .containsExactly(entry(
                        Gid.parse("ff12::7"),
                        new GroupParameters(new PKey(0x8001), 0, Mtu.BYTES_2048, Rate.GBPS_10, 0, 0, 0, 0, 18)));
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
        assertThat(StoredDefinition.read(StoredDefinition.write(named))).isEqualTo(named);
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
