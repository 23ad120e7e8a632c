package dev.heddle.policy.partition;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** A partitions.conf as sites write them: rules that overlap, and now and then an odd spelling or a slip. */
public final class GeneratedConf {
    private final SplittableRandom random;
    private final List<Long> ports;

    /** One word in so many is odd. */
    private final int oddness;

    private GeneratedConf(long seed, List<Long> ports) {
        this.random = new SplittableRandom(seed);
        this.ports = ports;
        oddness = List.of(1_000_000, 25, 6).get(random.nextInt(3));
    }

    /** @param ports the port GUIDs that it may name */
    public static String of(long seed, List<Long> ports) {
        return new GeneratedConf(seed, ports).file();
    }

    private String file() {
        StringBuilder text = new StringBuilder(chance(3) ? "# tenants\n" : "");
        if (!chance(5)) {
            text.append("Default=0x7fff, ipoib : " + pick("ALL=full", "ALL, SELF=full") + " ;\n");
        }
        for (int rules = random.nextInt(1, 6); rules > 0; rules--) {
            String properties = properties();
            text.append(identity()
                    + flags()
                    + (properties.isEmpty() ? " : NONE" : pick(" : ", ":", " :\n\t"))
                    + properties);
            if (text.toString().matches("(?s).*mgid=[^,\n]*") && !isSlip()) {
                text.append(",");
            }
            text.append(
                    rules == 1 && odd()
                            ? "\n"
                            : isSlip() ? pick("\n;\n", ";;\n") : pick(" ;\n", ";\n\n", "; ", "; # end\n"));
        }
        return isSlip() ? pick(text.toString().replace("\n", "\r\n"), "\uFEFF" + text) : text.toString();
    }

    private String identity() {
        String name = pick("alder", "birch", "cedar", "Alder");
        if (odd()) {
            return pick(
                    name + "=0", name + "=020", name + "=0x10010", "0x11", "=0x10", "", "Default=0x12", name + " = 16");
        }
        return chance(5)
                ? pick(name, name, "Default")
                : name + "=" + pick("0x10", "0x8010", "0x11", "0x12", "1", "0x2", "0x7fff");
    }

    private String flags() {
        StringBuilder text = new StringBuilder(chance(2) ? pick(", ipoib", ",ipoib") : "");
        for (int count = chance(2) ? 0 : random.nextInt(1, 4); count > 0; count--) {
            text.append(pick(", ", ","));
            if (odd()) {
                text.append(pick(
                        "IPOIB", "ip", "ipoib=0", "ipoib mtu=5", "defmember=", "defmember=FULL", "def=f", "indx", ""));
            } else {
                text.append(
                        chance(3)
                                ? pick("indx0", "defmember=full", "defmember=limited", "defmember=both")
                                : groupFlag());
            }
        }
        return text.toString();
    }

    private String groupFlag() {
        if (odd()) {
            return pick(
                    "rate=7 mtu=5",
                    "MTU=5",
                    "m=5",
                    "s=5",
                    "mtu=2048",
                    "mtu",
                    "mtu=",
                    "rate=100",
                    "rate=23",
                    "rate=014",
                    "sl=16",
                    "sl=1x",
                    "sl=2 mtu=5",
                    "scope=0",
                    "Q_Key=0",
                    "q_key=9",
                    "Q_Key=x",
                    "TClass=257",
                    "FlowLabel=0x100000");
        }
        return pick(
                "mtu=5",
                "mtu=4",
                "mtu=2",
                "rate=7",
                "rate=3",
                "rate=0x10",
                "sl=1",
                "sl=0",
                "scope=5",
                "scope=2",
                "Q_Key=0x80010000",
                "TClass=3",
                "FlowLabel=9");
    }

    private String properties() {
        List<String> lines = new ArrayList<>();
        for (int count = chance(3) ? random.nextInt(1, 4) : 0; count > 0; count--) {
            lines.add(group());
        }
        StringBuilder members = new StringBuilder();
        for (int count = chance(12) ? 0 : random.nextInt(1, 5); count > 0; count--) {
            members.append(member() + (count == 1 ? "" : pick(", ", ",", ",\n    ", "\n    ")));
        }
        if (!members.isEmpty()) {
            lines.add(random.nextInt(lines.size() + 1), members.toString());
        }
        return String.join(odd() ? ", " : "\n    ", lines);
    }

    private String group() {
        String mgid = odd()
                ? pick(
                        "ff12:401b:8010::2",
                        "ff12:401b:10::2",
                        "ff12:401b::ffff:ffff",
                        "ff12:401b:ffff::ffff:ffff",
                        "ff32::3",
                        "ff12:a01b::3",
                        "ff15::1",
                        "ff02::1",
                        "fe80::1",
                        "ff12:zz")
                : pick("ff12:401b::16", "ff12:601b::16", "ff12::1", "ff12::2");
        return "mgid=" + mgid + (chance(2) ? "," + groupFlag() : "") + (chance(3) ? "," + groupFlag() : "");
    }

    private String member() {
        long guid = ports.get(random.nextInt(ports.size()));
        String who = chance(3)
                ? pick("ALL", "ALL", "ALL_CAS", "ALL_SWITCHES", "ALL_ROUTERS", "SELF")
                : pick("0x%016x".formatted(guid), "0x%X".formatted(guid), Long.toString(guid));
        if (odd()) {
            who = isSlip() || chance(10)
                    ? pick("all", "ALL_VCAS", "node01", "%016x".formatted(guid))
                    : pick(
                            "A",
                            "ALL_C",
                            "S",
                            "NONE",
                            "0" + Long.toOctalString(guid),
                            "0xdead",
                            "0x1%016x".formatted(guid));
        }
        return who
                + (odd()
                        ? pick("=", "=FULL", "=f", "=limi", "=fulll", " = full", "=full SELF=full")
                        : pick("", "=full", "=full", "=limited", chance(3) ? "=both" : "=full"));
    }

    /** For what makes OpenSM reject the whole file, and so leaves nothing to compare. */
    private boolean isSlip() {
        return odd() && chance(8);
    }

    private boolean odd() {
        return chance(oddness);
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
