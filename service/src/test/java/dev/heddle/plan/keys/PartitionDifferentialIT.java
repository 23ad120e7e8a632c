package dev.heddle.plan.keys;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.heddle.format.FormatException;
import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.partition.ConfOptions;
import dev.heddle.policy.partition.ConfWarning;
import dev.heddle.policy.partition.ConfWarning.Kind;
import dev.heddle.policy.partition.GeneratedConf;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PartitionFileWriter;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Rig;
import dev.heddle.util.change.Replicas;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A generated partitions.conf gives the keys and groups that OpenSM gives on ibsim, or a warning of that kind which names
 * the partition. {@code -Dheddle.partitions.seeds=1000} tries more files.
 */
class PartitionDifferentialIT {
    private static final int SEEDS = Integer.getInteger("heddle.partitions.seeds", 16);

    private static final TestFabric FABRIC = new TestFabric()
            .switches("sw")
            .host("manager", "sw")
            .host("a", "sw")
            .host("b", "sw");
    private static final RootedTopology ROOTED = new RootedTopology(FABRIC.build(), FABRIC.portId("manager", 1));
    private static final Map<PortId, String> PATHS = Map.of(
            FABRIC.portId("manager", 1), "0",
            FABRIC.portId("sw", 0), "0,1",
            FABRIC.portId("a", 1), "0,1,2",
            FABRIC.portId("b", 1), "0,1,3");

    /** The slots of an ibsim switch's own port. Which keys a full table lacks is no matter of the file. */
    private static final int SWITCH_SLOTS = 8;

    private static final String OPEN_DEFAULT = "Default=0x7fff, ipoib : ALL=full ;\n";

    private static final Pattern KEY = Pattern.compile("0x(\\p{XDigit}{4})\\b");
    private static final Pattern GROUP = Pattern.compile("mgid=0x(\\w+):0x(\\w+) .*qkey=0x(\\w+) .* mtu=0x(\\w+)"
            + " tclass=0x(\\w+) pkey=0x(\\w+) rate=0x(\\w+) .* sl_flow_hop=0x(\\w+)");

    private enum Outcome {
        SAME,
        DIFFERENT_WITH_WARNING,
        REJECTED_BY_OPENSM_WITH_WARNING,
        REFUSED_BY_BOTH
    }

    private record Group(Gid mgid, PKey key, int qKey, int mtu, int rate, int trafficClass, int slFlowAndHops) {
        static Group of(Gid mgid, GroupParameters group) {
            return new Group(
                    mgid,
                    group.pKey().limited(),
                    group.qKey(),
                    group.mtu().code(),
                    group.rate().code(),
                    group.trafficClass(),
                    group.sl() << 28 | group.flowLabel() << 8 | group.hopLimit());
        }
    }

    private record Result(Map<PortId, List<PKey>> tables, Set<Group> groups) {}

    private final SoftAssertions softly = new SoftAssertions();

    @Test
    void aFileGivesWhatOpenSmGivesOrAWarning() throws IOException {
        List<Long> guids = Stream.of("manager", "a", "b", "a", "b", "sw")
                .map(name -> name.equals("sw") ? FABRIC.guid(name) : FABRIC.portGuid(name))
                .map(guid -> guid.value())
                .toList();
        Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
        for (int seed = 0; seed < SEEDS; seed++) {
            String text = GeneratedConf.of(seed, guids);
            ConfOptions options = ConfOptions.of(seed % 2 == 0, seed % 4 < 2);
            outcomes.merge(
                    compare(seed, text, options, seed % 3 == 0 ? ConfOptions.UNKNOWN : options), 1, Integer::sum);
        }
        System.out.println("Of " + SEEDS + " partition files: " + outcomes);
        softly.assertAll();
        assertThat(outcomes).containsKeys(Outcome.SAME, Outcome.DIFFERENT_WITH_WARNING);
    }

    /** In a generated file, one warning about a partition can stand in for another that is missing. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Blue=0x10 : HOST=full, ALL=limited ;",
                "Blue : HOST=full ; Red=1 : SELF=full ;",
                "research_computing_storage_net_a=5 : HOST=full ; research_computing_storage_net_a : SELF=full ;",
                "research_computing_storage_net_a=5 : HOST=full ; research_computing_storage_net_ : SELF=full ;",
                "Blue=0x10, indx0 : HOST ; Red=0x11, indx0 : HOST ;",
                "Default=0x7fff : SELF=limited ;",
                "Blue=0x10, ipoib, scope=5 : ALL=full ;",
                "Blue=0x10, ipoib : ALL=full, mgid=ff12:401b::16, sl=3 ;",
                "Blue=0x10 : ALL=full, mgid=ff12:401b::16, ;",
                "Blue=0x10 : HOST=FULL ;",
                "Blue=0x10, IPoIB : ALL=full ;",
                "Blue=0x10, ipoib, mtu=2048 : ALL=full ;"
            })
    void oneCauseGivesADifferenceAndOneWarningThatNamesItsLine(String rule) throws IOException {
        String text = OPEN_DEFAULT + rule.replace("HOST", FABRIC.portGuid("a").toString()) + "\n";
        ConfOptions options = ConfOptions.of(true, false);

        assertThat(compare(0, text, options, options)).isEqualTo(Outcome.DIFFERENT_WITH_WARNING);
        softly.assertAll();
        assertThat(PartitionFile.parse("conf", text).findings())
                .filteredOn(warning -> warning.kind() != Kind.REMARK)
                .extracting(warning -> warning.place().line())
                .containsExactly(2);
    }

    @Test
    void aPlainFileGivesWhatOpenSmGivesAndNoWarning() throws IOException {
        String text = OPEN_DEFAULT + "Blue=0x10, ipoib, mtu=5, indx0 : ALL, " + FABRIC.portGuid("a") + "=full ;\n";
        ConfOptions options = ConfOptions.of(true, false);

        assertThat(compare(0, text, options, options)).isEqualTo(Outcome.SAME);
        softly.assertAll();
        assertThat(PartitionFile.parse("conf", text).findings()).isEmpty();
    }

    @Test
    void anExportGivesTheSameGroupsUnderOpenSm() throws IOException {
        PartitionPolicy policy =
                PartitionPolicy.of(PartitionFile.parse("conf", """
                                Default, ipoib : ALL, SELF=full ;
                                Blue=0x10, ipoib, sl=2, Q_Key=7, FlowLabel=9 : ALL=full
                                    mgid=ff12::1, sl=0, Q_Key=0, FlowLabel=0
                                    mgid=ff12::2, scope=5
                                    mgid=ff12:601b::16, mtu=4 ;
                                """).partitions(), Set.of());
        ConfOptions options = ConfOptions.of(true, true);

        assertThat(compare(0, PartitionFileWriter.write(policy), options, options))
                .isEqualTo(Outcome.SAME);
        softly.assertAll();
        assertThat(PartitionFile.parse("export", PartitionFileWriter.write(policy))
                        .partitions())
                .containsExactlyElementsOf(policy.partitions().values());
    }

    /** @param told what the reader is told of the options that OpenSM runs with */
    private Outcome compare(int seed, String text, ConfOptions options, ConfOptions told) throws IOException {
        try (Rig rig = new Rig()) {
            Path conf = rig.write("partitions.conf", text);
            Result theirs = underOpenSm(rig, options);
            boolean rejected =
                    Files.readString(rig.folder().resolve("opensm.log")).contains("retrying with default config");
            String subject = "seed " + seed + ", " + options + ", told " + told.known() + ":\n" + text + "\n";
            PartitionFile file;
            try {
                file = PartitionFile.read(conf, told);
            } catch (FormatException e) {
                softly.assertThat(rejected).as("%srefused: %s", subject, e).isTrue();
                return Outcome.REFUSED_BY_BOTH;
            }
            subject += String.join("\n", file.warnings()) + "\n";
            boolean mayBeMisread = file.findings().stream().anyMatch(warning -> warning.kind() == Kind.FILE);
            if (rejected) {
                softly.assertThat(mayBeMisread)
                        .as("%sOpenSM rejects it", subject)
                        .isTrue();
                return Outcome.REJECTED_BY_OPENSM_WITH_WARNING;
            }
            softly.assertThat(file.findings())
                    .as("%sOpenSM takes it", subject)
                    .noneMatch(warning -> warning.text().contains("OpenSM rejects a file"));
            List<Difference> differences = differences(underHeddle(file), theirs, options);
            for (Difference difference : differences) {
                softly.assertThat(mayBeMisread || file.findings().stream().anyMatch(difference::isToldBy))
                        .as("%sno warning of %s", subject, difference)
                        .isTrue();
            }
            return differences.isEmpty() ? Outcome.SAME : Outcome.DIFFERENT_WITH_WARNING;
        }
    }

    private record Difference(Kind kind, Set<PKey> partitions, String detail) {
        /** Another key for a rule moves its groups too. */
        boolean isToldBy(ConfWarning warning) {
            return (warning.kind() == kind || warning.text().contains("has no P_Key"))
                    && partitions.stream().anyMatch(key -> warning.text().matches(".*" + key + "\\b.*"));
        }
    }

    private static List<Difference> differences(Result ours, Result theirs, ConfOptions options) {
        List<Difference> found = new ArrayList<>();
        theirs.tables.forEach((port, written) -> {
            List<PKey> planned = ours.tables.get(port);
            if (port.number() == 0 && Math.max(planned.size(), written.size()) >= SWITCH_SLOTS) {
                return;
            }
            String detail = port + ": " + planned + ", under OpenSM " + written;
            Sets.symmetricDifference(Set.copyOf(planned), Set.copyOf(written))
                    .forEach(key -> found.add(new Difference(Kind.KEYS, Set.of(key.limited()), detail)));
            Set<PKey> first = new HashSet<>(
                    List.of(planned.get(0).limited(), written.get(0).limited()));
            if (first.size() > 1) {
                first.remove(Partition.DEFAULT_KEY);
            }
            // With allow_both_pkeys, OpenSM gives up index 0 where the default key turns limited, whatever the file
            // says.
            boolean isChosen =
                    !options.allowBothPKeys() || !planned.get(0).limited().equals(Partition.DEFAULT_KEY);
            if (isChosen && !planned.get(0).equals(written.get(0))) {
                found.add(new Difference(Kind.KEYS, first, "index 0 of " + detail));
            }
        });
        // OpenSM drops the groups of a partition whose members are all absent, and no port could join them.
        Set<PKey> held = new HashSet<>();
        theirs.tables.values().forEach(table -> table.forEach(key -> held.add(key.limited())));
        Set<Group> unequal = Sets.symmetricDifference(ours.groups, theirs.groups);
        for (Group group : unequal) {
            Set<PKey> owners = new HashSet<>();
            unequal.stream().filter(other -> other.mgid.equals(group.mgid)).forEach(other -> owners.add(other.key));
            if (held.contains(group.key)) {
                found.add(new Difference(
                        Kind.GROUPS, owners, (ours.groups.contains(group) ? "ours: " : "OpenSM's: ") + group));
            }
        }
        return found;
    }

    private static Result underHeddle(PartitionFile file) {
        PartitionPolicy policy = PartitionPolicy.of(file.partitions(), Set.of());
        PKeyPlan plan = PKeyPlanner.plan(
                ROOTED.topology(),
                ROOTED.origin(),
                policy,
                Set.of(),
                Set.of(),
                id -> Optional.of(new PortKeys(64, List.of(PKey.DEFAULT), false, true, true)));
        Membership served = new Membership(GroupStore.inMemory(), Replicas.inMemory(), false);
        served.permanent().define(policy.groups(), policy.partitions().keySet());
        Set<Group> groups = new HashSet<>();
        served.groups().all().forEach(group -> groups.add(Group.of(group.mgid(), group.parameters())));
        return new Result(plan.tables(), groups);
    }

    /** On a fabric of its own, since OpenSM keeps the index of a key that a port has. */
    private static Result underOpenSm(Rig rig, ConfOptions options) throws IOException {
        Ibsim ibsim = rig.ibsim(rig.write("fabric.topo", TopologyWriter.text(ROOTED)));
        rig.write(
                "opensm.conf",
                "sa_db_dump TRUE\n" + (options.qos() ? "qos TRUE\n" : "")
                        + (options.allowBothPKeys() ? "allow_both_pkeys TRUE\n" : ""));
        ibsim.openSmOnce("--config", "opensm.conf", "--Pconfig", "partitions.conf");
        Map<PortId, List<PKey>> tables = new HashMap<>();
        PATHS.forEach((port, path) -> tables.put(
                port,
                KEY.matcher(ibsim.run("smpquery", "-D", "pkeys", path).ok())
                        .results()
                        .map(key -> new PKey(Integer.parseInt(key.group(1), 16)))
                        .filter(PKey::isValid)
                        .toList()));
        Path dump = rig.folder().resolve("opensm-sa.dump");
        Set<Group> groups = new HashSet<>();
        GROUP.matcher(Files.exists(dump) ? Files.readString(dump) : "")
                .results()
                .forEach(group -> groups.add(new Group(
                        new Gid(Long.parseUnsignedLong(group.group(1), 16), Long.parseUnsignedLong(group.group(2), 16)),
                        new PKey(Integer.parseInt(group.group(6), 16)).limited(),
                        Integer.parseUnsignedInt(group.group(3), 16),
                        Integer.parseInt(group.group(4), 16) & 0x3F,
                        Integer.parseInt(group.group(7), 16) & 0x3F,
                        Integer.parseInt(group.group(5), 16),
                        Integer.parseUnsignedInt(group.group(8), 16))));
        return new Result(tables, groups);
    }
}
