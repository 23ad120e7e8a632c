package dev.heddle.linux;

import static dev.heddle.linux.IpNetwork.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cold fabric under one manager at its defaults: what hosts ask of it, and faults of links and MADs. */
class LinuxSubnetIT extends OnLinux {
    private static final int NODES = 9;

    private Manager manager;

    @BeforeAll
    void bringUp() {
        manager = Manager.start(guest, Manager.Settings.DEFAULTS).awaitSubnetUp();
        hosts.awaitMembers(1, DEFAULT, Hosts.COUNT);
    }

    @Test
    @Order(1)
    void theManagerHoldsIssm() {
        assertThat(IntStream.range(0, Hosts.COUNT).filter(fabric::hasIsSm)).containsExactly(0);
    }

    @Test
    @Order(1)
    void ipoibGetsItsCarrier() {
        guest.eventually(
                "every host has a carrier",
                () -> assertThat(IntStream.range(0, Hosts.COUNT))
                        .allSatisfy(
                                host -> assertThat(hosts.link(host, DEFAULT)).contains("LOWER_UP")));
    }

    @ParameterizedTest
    @CsvSource({"1, 2", "1, 4", "5, 0"})
    @Order(2)
    void ipv4Ipv6AndRdmaCmWork(int from, int to) {
        hosts.awaitTraffic(from, to, DEFAULT);
    }

    @ParameterizedTest
    @CsvSource({"join, 239.1.1.1", "send, 239.1.1.2"})
    @Order(3)
    void rdmaCmJoinsAsAFullAndAsASendOnlyMember(String how, String group) {
        guest.eventually(
                "rdma_cm joins " + group,
                () -> assertThat(guest.run("on 4 cmprobe %s %s %s", how, DEFAULT.ipv4(4), group)
                                .ok())
                        .containsPattern("mlid 0xc... qkey 0x1234567 "));
    }

    /** A switch has 19 ports, and an SL2VL table for each pair. Those take more than one window of RMPP. */
    @ParameterizedTest
    @CsvSource({"NR, 9", "PIR, 63", "PR, 81", "SL2VL, 1089"})
    @Order(4)
    void aWholeTableArrivesByRmpp(String query, int count) {
        assertThat(Hosts.records(hosts.saquery(4, 120, query))).isEqualTo(count);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "v", "s", "m", "e", "q", "a"})
    @Order(5)
    void osmtestPasses(String flow) {
        if (guest.run("test -e inventory").exitCode() != 0 && !flow.equals("c")) {
            osmtest("c");
        }
        osmtest(flow);
    }

    private void osmtest(String flow) {
        assertThat(guest.run(
                                "timeout 300 osmtest -g %s -t 2000 -i inventory -l /out/osmtest-%s.log -f %2$s",
                                SoftFabric.portGuid(5), flow)
                        .ok())
                .contains("PASS");
    }

    @Test
    @Order(6)
    void aHostLeavesWithItsCableAndComesBack() {
        fabric.pull("host4[1]");
        try {
            hosts.awaitRecords(1, "NR", NODES - 1);
        } finally {
            fabric.plug("host4[1]");
        }
        hosts.awaitTraffic(1, 4, DEFAULT);
    }

    @Test
    @Order(7)
    void hostsGoOnPingingWhileAnUplinkIsDrained() {
        List<Integer> senders = List.of(0, 1, 2);
        senders.forEach(host -> hosts.awaitPing(host, DEFAULT.ipv4(host + 3)));
        List<Integer> pings = senders.stream()
                .map(host -> guest.start(
                        "ping-" + host + ".log",
                        "nsenter -n/run/netns/host%d ping -n -i 0.1 %s",
                        host,
                        DEFAULT.ipv4(host + 3)))
                .toList();
        try {
            Map<String, Long> before = fabric.counts();
            awaitMoreReplies(senders);
            Map<String, Long> after = fabric.counts();
            String busiest = SoftFabric.UPLINKS.stream()
                    .max(Comparator.comparing(port -> after.get("data " + port) - before.get("data " + port)))
                    .orElseThrow();

            manager.drain(busiest);

            long carried = fabric.count("data " + busiest);
            assertThat(carried).isGreaterThan(before.get("data " + busiest));
            awaitMoreReplies(senders);
            hosts.awaitTraffic(4, 2, DEFAULT);
            assertThat(fabric.count("data " + busiest))
                    .as("packets on the drained link " + busiest)
                    .isEqualTo(carried);
        } finally {
            manager.undrain();
            awaitMoreReplies(senders);
            pings.forEach(guest::kill);
        }
        for (int host : senders) {
            List<Integer> replies = replies(host);
            assertThat(replies)
                    .as("the pings of host%d that were answered", host)
                    .isEqualTo(IntStream.rangeClosed(1, replies.size()).boxed().toList());
        }
    }

    private void awaitMoreReplies(List<Integer> senders) {
        List<Integer> before =
                senders.stream().map(host -> replies(host).size()).toList();
        guest.eventually(
                "pings are answered",
                () -> assertThat(senders)
                        .allSatisfy(host -> assertThat(replies(host)).hasSizeGreaterThan(before.get(host) + 10)));
    }

    private List<Integer> replies(int host) {
        return Pattern.compile("bytes from .* icmp_seq=(\\d+) ")
                .matcher(guest.read("ping-" + host + ".log"))
                .results()
                .map(reply -> Integer.valueOf(reply.group(1)))
                .toList();
    }

    /** One of a leaf's two uplinks holds the broadcast tree, so both are cut in turn. */
    @ParameterizedTest
    @ValueSource(strings = {"leaf1[17]", "leaf1[18]"})
    @Order(8)
    void hostsPingAgainAfterAnUplinkIsCut(String uplink) {
        fabric.pull(uplink);
        try {
            IntStream.range(0, 3).forEach(host -> hosts.awaitPing(host, DEFAULT.ipv4(host + 3)));
            hosts.awaitTraffic(4, 2, DEFAULT);
        } finally {
            fabric.plug(uplink);
        }
    }

    @Test
    @Order(9)
    void aTrapThatRepeatsIsRepressed() {
        fabric.awaitNoPendingTrap();
        Map<String, Long> before = fabric.counts();
        fabric.set("lose_traps", 1);
        try {
            fabric.pull("host5[1]");
            guest.eventually(
                    "the trap repeats",
                    () -> assertThat(fabric.count("traps repeated")).isGreaterThan(before.get("traps repeated")));
            assertThat(fabric.count("traps pending")).isOne();
        } finally {
            fabric.set("lose_traps", 0);
        }
        try {
            fabric.awaitNoPendingTrap();
            assertThat(fabric.count("traps repressed")).isEqualTo(before.get("traps repressed") + 1);
            hosts.awaitRecords(1, "NR", NODES - 1);
        } finally {
            fabric.plug("host5[1]");
        }
    }

    @Test
    @Order(10)
    void aHostComesBackWhileMadsAreLost() {
        fabric.set("lose_mads", 12);
        try {
            guest.eventually("MADs of both kinds were lost", () -> {
                fabric.pull("host4[1]");
                fabric.plug("host4[1]");
                hosts.awaitTraffic(1, 4, DEFAULT);
                // RMPP takes two seconds to repeat a segment.
                assertThat(Hosts.records(hosts.saquery(4, 15, "NR"))).isEqualTo(NODES);
                assertThat(fabric.count("lost SMPs")).isGreaterThan(2);
                assertThat(fabric.count("lost GMPs")).isGreaterThan(2);
            });
        } finally {
            fabric.set("lose_mads", 0);
        }
    }

    @Test
    @Order(11)
    void ibacmJoinsItsGroupAndResolvesPathsForProgramsAndTheKernel() {
        guest.write("ibacm_addr.cfg", "host2 soft2 1 default");
        guest.write("ibacm_opts.cfg", "provider_lib_path /boot/ibacm-providers\nlog_file stderr\nlog_level 1");
        int ibacm = guest.start(
                "ibacm.log", "ADAPTER=soft2 LD_PRELOAD=/boot/verbs.so ibacm -P -A ibacm_addr.cfg -O ibacm_opts.cfg");
        try {
            hosts.awaitRecords(2, "MCMR --mgid ff15:4001:ffff:3:400::", 1);
            awaitPathFromIbacm(4);

            hosts.awaitConnection(2, 5, DEFAULT);

            guest.eventually(
                    "the kernel has asked ibacm",
                    () -> assertThat(guest.read("ibacm.log")).contains("acmp_alloc_dest: " + SoftFabric.gid(5)));
            awaitPathFromIbacm(5);
        } finally {
            guest.kill(ibacm);
        }
    }

    private void awaitPathFromIbacm(int to) {
        int lid = fabric.attribute(to, "lid");
        guest.eventually(
                "ibacm has a path to host" + to,
                () -> assertThat(guest.run("ib_acme -f g -s %s -d %s", SoftFabric.gid(2), SoftFabric.gid(to))
                                .ok())
                        .contains("dlid: " + lid + "\n"));
    }
}
