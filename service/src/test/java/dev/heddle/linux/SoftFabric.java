package dev.heddle.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The guest's cables, faults and counters. Hosts 0 to 2 are on ports 1 to 3 of leaf0, and 3 to 5 on those of leaf1. */
record SoftFabric(Guest guest) {
    static final List<String> UPLINKS = List.of("leaf0[17]", "leaf0[18]", "leaf1[17]", "leaf1[18]");

    private static final String PARAMETERS = "/sys/module/softib/parameters/";
    private static final int ACTIVE = 4;

    static String portGuid(int host) {
        return "0x%016x".formatted(0x0200_0000_0000_1001L + 0x10L * host);
    }

    static String gid(int host) {
        return "fe80::200:0:0:10%d1".formatted(host);
    }

    /** {@code softib/control.c} lists the parameters. */
    void set(String parameter, Object value) {
        guest.run("echo '%s' >%s", value, PARAMETERS + parameter).ok();
    }

    void pull(String port) {
        set("pull", port);
    }

    /** Returns once the manager has activated the link. */
    void plug(String port) {
        set("plug", port);
        guest.eventually(
                port + " is Active", () -> assertThat(count("state " + port)).isEqualTo(ACTIVE));
    }

    void awaitNoPendingTrap() {
        guest.eventually(
                "every trap is repressed",
                () -> assertThat(count("traps pending")).isZero());
    }

    /** Whole MADs in hexadecimal: the last Sets of host5's setting and its two blocks, and of the first switch's setting. */
    List<String> congestionSets() {
        return guest.run("echo \"$(<%scongestion)\"", PARAMETERS).ok().lines().toList();
    }

    long count(String name) {
        return counts().get(name);
    }

    Map<String, Long> counts() {
        return guest.run("echo \"$(<%sstatus)\"", PARAMETERS)
                .ok()
                .lines()
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Long.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }

    /** A number that the kernel shows for a host's port, such as {@code lid} or {@code pkeys/0}. */
    int attribute(int host, String name) {
        return Integer.decode(guest.run("echo $(</sys/class/infiniband/soft%d/ports/1/%s)", host, name)
                .ok());
    }

    boolean hasIsSm(int host) {
        return (attribute(host, "cap_mask") & 2) != 0;
    }
}
