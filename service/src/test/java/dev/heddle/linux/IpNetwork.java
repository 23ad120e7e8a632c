package dev.heddle.linux;

/** A partition, with the IPoIB interface and the addresses that every host has for it, member or not. */
enum IpNetwork {
    DEFAULT("ib", 0xffff, 0),
    BLUE("blue", 0x8010, 1),
    RED("red", 0x8020, 2);

    final String device;
    final int key;
    private final int subnet;

    IpNetwork(String device, int key, int subnet) {
        this.device = device;
        this.key = key;
        this.subnet = subnet;
    }

    String ipv4(int host) {
        return "10.0.%d.%d".formatted(subnet, host + 1);
    }

    String ipv4Broadcast() {
        return "10.0.%d.255".formatted(subnet);
    }

    /** Each serial number gives an address in another solicited-node group. */
    String ipv6(int host, int serial) {
        return "fd0%d::%x:%d".formatted(subnet, serial, host + 1);
    }

    String broadcastGroup() {
        return "ff12:401b:%04x::ffff:ffff".formatted(key);
    }
}
