package dev.heddle.linux;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rig.Outcome;
import java.util.ArrayList;
import java.util.List;

/** The six hosts of a guest. Each is an adapter, and a network namespace that holds its IPoIB interfaces. */
final class Hosts {
    static final int COUNT = 6;

    private final Guest guest;
    private int lastSerial;

    Hosts(Guest guest) {
        this.guest = guest;
        for (int host = 0; host < COUNT; host++) {
            ip("ip", List.of("netns add host" + host, "link set ib%d netns host%1$d name ib".formatted(host)));
            List<String> commands = new ArrayList<>();
            for (IpNetwork network : IpNetwork.values()) {
                if (network != IpNetwork.DEFAULT) {
                    commands.add("link add link ib name %s type ipoib pkey %#x".formatted(network.device, network.key));
                }
                commands.addAll(raising(host, network));
            }
            ip("on " + host + " ip", commands);
        }
    }

    private void ip(String program, List<String> commands) {
        guest.run("%s -batch - <<<$'%s'", program, String.join("\\n", commands)).ok();
    }

    private static List<String> raising(int host, IpNetwork network) {
        return List.of(
                "link set %s up".formatted(network.device),
                "address replace %s/24 dev %s".formatted(network.ipv4(host), network.device),
                "address replace %s/64 dev %s nodad".formatted(network.ipv6(host, 0), network.device));
    }

    void restartInterface(int host, IpNetwork network) {
        guest.run("on %d ip link set %s down", host, network.device).ok();
        ip("on " + host + " ip", raising(host, network));
    }

    String link(int host, IpNetwork network) {
        return guest.run("on %d ip link show %s", host, network.device).ok();
    }

    /** Forgets its neighbours first, so that multicast must work too. */
    Outcome ping(int from, String arguments) {
        return guest.run("on %d ip neighbour flush all && on %1$d ping -n -c 1 -w 2 %s", from, arguments);
    }

    void awaitPing(int from, String arguments) {
        guest.eventually(
                "host" + from + " pings " + arguments,
                () -> ping(from, arguments).ok());
    }

    /** Returns the path that the SA gave. */
    String awaitConnection(int from, int to, IpNetwork network) {
        StringBuilder path = new StringBuilder();
        guest.eventually(
                "rdma_cm connects host%d to host%d in %s".formatted(from, to, network),
                () -> path.append(guest.run(
                                "on %d cmprobe connect %s %s /run/netns/host%d",
                                from, network.ipv4(from), network.ipv4(to), to)
                        .ok()));
        return path.toString();
    }

    /** The IPv6 address is new, and rdma_cm keeps no paths, so what an earlier manager left behind is not enough. */
    void awaitTraffic(int from, int to, IpNetwork network) {
        String fresh = network.ipv6(to, ++lastSerial);
        guest.run("on %d ip address add %s/64 dev %s nodad", to, fresh, network.device)
                .ok();
        awaitPing(from, fresh);
        // Last, because rdma_cm can take seconds to notice a neighbour that it had to resolve itself.
        awaitPing(from, network.ipv4(to));
        assertThat(awaitConnection(from, to, network))
                .containsPattern("pkey (%#x|%#x) ".formatted(network.key, network.key & 0x7fff));
    }

    /** Asks as a trusted requester. */
    Outcome saquery(int host, int timeoutSeconds, String query) {
        return guest.run("saquery -C soft%d -t %d000 --smkey 1 %s", host, timeoutSeconds, query);
    }

    /** A query that is sent before the SA is up waits for its whole timeout, so that is short. */
    void awaitRecords(int host, String query, int count) {
        guest.eventually(
                "saquery " + query + " gives " + count + " records",
                () -> assertThat(records(saquery(host, 2, query))).isEqualTo(count));
    }

    void awaitMembers(int askingHost, IpNetwork network, int count) {
        awaitRecords(askingHost, "MCMR --mgid " + network.broadcastGroup(), count);
    }

    static long records(Outcome answer) {
        return answer.ok().lines().filter(line -> line.contains("Record dump")).count();
    }
}
