package dev.heddle.policy.qos;

/** QoS policies for tests. */
public final class QosSamples {
    /** Every section and keyword, with the simple section first. */
    public static final String FULL = """
            qos-ulps
                default : 0  # for the rest
                sdp, port-num 30000, 10000-20000 : 1
                sdp : 2
                rds, port-num 25000 : 3
                RDS : 4
                iser,port-num 900 : 5
                iser: 6
                ipoib, pkey 0x8001 : 7
                ipoib : 1
                srp, target-port-guid 0x1234 : 2
                any, service-id 0x6234 : 3
                any, pkey 0x0ABC : 4
                any, target-port-guid 0x0ABC-0xFFFFF : 5
                any, source-port-guid 0x5678 : 6
            end-qos-ulps
            qos-match-rules
                qos-match-rule
                    use: disks, by class: 7 to 9
                    qos-class: 7-9,11
                    source: Virtual Servers
                    destination: storage, Tenants
                    service-id: 0x10000-0x1FFFF
                    service-id: 22
                    pkey: 0x0F00-0x0FFF
                    qos-level-name: bulk
                end-qos-match-rule
            end-qos-match-rules
            port-groups
                port-group  # by GUID
                    name: Storage
                    use: "rack #4"
                    port-guid: 0x10000000000001,
                        0x10000000000005-0x1000000000FFFA
                end-port-group
                port-group
                    name: Virtual Servers
                    port-name: "vs1 HCA-1/P1", vs2/p2
                    node-type: ca, SELF
                end-port-group
                port-group
                    name: Tenants
                    partition: blue
                    pkey: 0x1234
                end-port-group
            end-port-groups
            qos-setup
            end-qos-setup
            qos-levels
                qos-level
                    name: Bulk
                    sl: 1
                    mtu-limit: 4
                    rate-limit: 7
                    packet-life: 12
                    pkey: 0x0F00
                end-qos-level
            end-qos-levels
            """;

    private QosSamples() {}

    /** The file with these lines in {@code qos-ulps}. */
    public static String ulps(String... lines) {
        return "qos-ulps\n" + String.join("\n", lines) + "\nend-qos-ulps\n";
    }

    public static QosRules rules(String file) {
        return QosPolicyFile.parse("test", file).rules();
    }

    /** A port group, level or rule in a section of its own. */
    public static String section(String kind, String... entries) {
        return "%1$ss\n%1$s\n%2$s\nend-%1$s\nend-%1$ss\n".formatted(kind, String.join("\n", entries));
    }
}
