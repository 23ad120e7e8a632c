package dev.heddle.linux;

import static dev.heddle.linux.IpNetwork.BLUE;
import static dev.heddle.linux.IpNetwork.DEFAULT;
import static dev.heddle.linux.IpNetwork.RED;
import static dev.heddle.linux.SoftFabric.portGuid;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;

/**
 * Two tenants with a host on each leaf: blue has hosts 1 and 4, and red 2 and 5. They are limited members of the default
 * partition, whose full members are the managers' hosts. They broadcast in it without end, and the fabric counts who
 * receives from whom, so that even a brief leak in one direction shows.
 */
final class Tenants {
    private static final List<Integer> BLUE_HOSTS = List.of(1, 4);
    private static final List<Integer> RED_HOSTS = List.of(2, 5);
    private static final List<Integer> ALL = List.of(1, 2, 4, 5);

    private final Guest guest;
    private final SoftFabric fabric;
    private final Hosts hosts;
    private Map<String, Long> whenLastApart;

    /** Waits until a manager has applied the {@link #rules}. */
    Tenants(Guest guest, Hosts hosts) {
        this.guest = guest;
        this.fabric = new SoftFabric(guest);
        this.hosts = hosts;
        for (int host : ALL) {
            guest.eventually(
                    "host" + host + " is a limited member",
                    () -> assertThat(fabric.attribute(host, "pkeys/0")).isEqualTo(0x7fff));
        }
        whenLastApart = fabric.counts();
        ALL.forEach(host -> guest.start("broadcasts.log", "on %d ping -qnb -i 0.2 %s", host, DEFAULT.ipv4Broadcast()));
    }

    /** The flags, such as {@code ,mtu=5}, are for blue's broadcast group. */
    static String rules(String blueFlags) {
        return """
                Default=0x7fff,ipoib : ALL=limited, SELF=full, %s=full, %s=full;
                blue=0x10,ipoib%s : %s=full, %s=full;
                red=0x20,ipoib : %s=full, %s=full;
                """.formatted(portGuid(0), portGuid(3), blueFlags, portGuid(1), portGuid(4), portGuid(2), portGuid(5));
    }

    /** Hosts have joined at the present master, and IPv4, IPv6 and rdma_cm cross the spine in every partition. */
    void awaitService() {
        hosts.awaitMembers(0, DEFAULT, Hosts.COUNT);
        hosts.awaitMembers(1, BLUE, 2);
        hosts.awaitMembers(2, RED, 2);
        hosts.awaitTraffic(1, 3, DEFAULT);
        hosts.awaitTraffic(1, 4, BLUE);
        hosts.awaitTraffic(5, 2, RED);
    }

    void assertApartSinceLastAsked() {
        Map<String, Long> before = whenLastApart;
        guest.eventually("a full member hears every tenant's broadcasts", () -> {
            whenLastApart = fabric.counts();
            ALL.forEach(host -> assertThat(received(before, host, 0)).isPositive());
        });
        for (int blue : BLUE_HOSTS) {
            for (int red : RED_HOSTS) {
                assertThat(received(before, blue, red) + received(before, red, blue))
                        .as("packets between host%d and host%d, which belong to different tenants", blue, red)
                        .isZero();
            }
        }
    }

    private long received(Map<String, Long> before, int from, int to) {
        String name = "received " + from + ">" + to;
        return whenLastApart.get(name) - before.get(name);
    }
}
