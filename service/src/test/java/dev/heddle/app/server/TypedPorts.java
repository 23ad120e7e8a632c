package dev.heddle.app.server;

import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.policy.port.PortPolicy;
import dev.heddle.policy.qos.QosTablesByType;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Settings for ports, from {@code NAME=VALUE} as an operator types them. */
public final class TypedPorts {
    /** Every part of congestion control, with a table of two blocks. */
    public static final String[] CONGESTION = Stream.of(
                    "enabled=true",
                    "sw-cong-setting-control-map=0x1f",
                    "sw-cong-setting-victim-mask=0x8000000000000000000000000000000000000000000000000000000000001e",
                    "sw-cong-setting-credit-mask=0x106",
                    "sw-cong-setting-threshold=0x0d",
                    "sw-cong-setting-packet-size=8",
                    "sw-cong-setting-credit-starvation-threshold=0x03",
                    "sw-cong-setting-credit-starvation-return-delay=2:300",
                    "sw-cong-setting-marking-rate=522",
                    "ca-cong-setting-port-control=0x0001",
                    "ca-cong-setting-control-map=0x8003",
                    "ca-cong-setting-ccti-timer=0 150,1 300,15 75",
                    "ca-cong-setting-ccti-increase=0 1,15 4",
                    "ca-cong-setting-trigger-threshold=1 9",
                    "ca-cong-setting-ccti-min=15 2",
                    Stream.iterate(0, i -> i + 1)
                            .limit(70)
                            .map(i -> i % 4 + ":" + 9 * i)
                            .collect(Collectors.joining(",", "cct=", "")))
            .map(setting -> "congestion-control." + setting)
            .toArray(String[]::new);

    private TypedPorts() {}

    public static SubnetSettings settings(String... typed) {
        return new Settings(flags(typed)).subnets().get(0).resolve();
    }

    /** It reads no system properties, among which a test's own would be refused. */
    public static PortPolicy policy(String... typed) {
        return new Binder(new MapConfigurationPropertySource(flags(typed)))
                .bindOrCreate("heddle", PortOptions.class)
                .resolve(QosTablesByType.NONE);
    }

    private static Map<String, String> flags(String... typed) {
        return Stream.of(typed)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(parts -> "heddle." + parts[0], parts -> parts[1], (first, last) -> last));
    }

    public static String[] and(String[] first, String... more) {
        return Stream.concat(Stream.of(first), Stream.of(more)).toArray(String[]::new);
    }
}
