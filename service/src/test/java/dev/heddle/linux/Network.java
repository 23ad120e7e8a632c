package dev.heddle.linux;

/** A partition, with the IPoIB interface and the addresses that every host has for it, member or not. */
enum Network {
    DEFAULT("ib", 0xffff),
    BLUE("blue", 0x8010),
    RED("red", 0x8020);

    final String device;
    final int key;

    Network(String device, int key) {
        this.device = device;
        this.key = key;
    }

    String ipv4(int host) {
        return "10.0.%d.%d".formatted(ordinal(), host + 1);
    }

    String ipv4Broadcast() {
        return "10.0.%d.255".formatted(ordinal());
    }

    /** Each serial number gives an address in another solicited-node group. */
    String ipv6(int host, int serial) {
        return "fd0%d::%x:%d".formatted(ordinal(), serial, host + 1);
    }

    String broadcastGroup() {
        return "ff12:401b:%04x::ffff:ffff".formatted(key);
    }
}
