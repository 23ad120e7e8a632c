package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.web.rpc.LiveSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsDifferenceTest {
    /** Another value than the default for each setting of a subnet. Words in capitals stand for files, and 0_1 for two words. */
    private static final Map<String, String> OTHER_VALUES = Splitter.on(CharMatcher.whitespace())
            .omitEmptyStrings()
            .withKeyValueSeparator('=')
            .split("""
            subnet-prefix=0x7 node-name-map=NAMES root-guids=0x1 root-guid-file=GUIDS cn-guid-file=GUIDS io-guid-file=GUIDS
            guid-routing-order-file=GUIDS port-prof-ignore-file=GUIDS hop-weights-file=WEIGHTS port-groups-file=GROUPS
            torus-config=TORUS lfts-file=LFTS engine=updn max-vls=2 allow-credit-loops=true lmc=1 qos.all.sl2vl=0,1
            qos.all.vlarb-high=0:1 qos.all.vlarb-low=0:1 qos.all.high-limit=3 multicast-root=average-hops
            sm-assigned-guid=0x2a max-groups-per-port=7 max-services-per-port=7 max-subscriptions-per-port=7
            prefix-routes-file=ROUTERS
            share-solicited-node-mlid=true observe=true priority=3 sm-key=0x2 sa-key=0x2 master-poll-interval=1s
            m-key-per-port=true previous-m-keys=0x3 guid2mkey-file=KEYS allowed-managers=0x10
            master-poll-retries=5 m-key=0x2 m-key-protection=1 m-key-lease=5s sweep-interval=1s survey-interval=1s
            counter-interval=1s smp-window=2 smp-timeout=1s smp-retries=1 bad-links.hold=false bad-links.error-rate=1e-9
            bad-links.min-errors=77 bad-links.window=77s bad-links.probation=77s bad-links.max-probation=77h
            bad-links.max-uplink-share=0.07 bad-links.max-fabric-share=0.07
            force-link-speed=1 force-link-speed-ext=30 force-link-width=2 fdr10=2 max-op-vls=2 sm-sl=1 packet-life-time=0x14
            vl-stall-count=1 leaf-vl-stall-count=1 head-of-queue-lifetime=1 leaf-head-of-queue-lifetime=1 subnet-timeout=1
            local-phy-errors-threshold=1 overrun-errors-threshold=1 babbling-port-policy=TRUE congestion-control.enabled=true
            congestion-control.key=0x2 congestion-control.max-outstanding-mads=1 congestion-control.cct=0:0,1:1
            congestion-control.sw-cong-setting-control-map=1 congestion-control.sw-cong-setting-victim-mask=0x1
            congestion-control.sw-cong-setting-credit-mask=0x1 congestion-control.sw-cong-setting-threshold=1
            congestion-control.sw-cong-setting-packet-size=1 congestion-control.sw-cong-setting-marking-rate=1
            congestion-control.sw-cong-setting-credit-starvation-threshold=1
            congestion-control.sw-cong-setting-credit-starvation-return-delay=1:1
            congestion-control.ca-cong-setting-port-control=1 congestion-control.ca-cong-setting-control-map=1
            congestion-control.ca-cong-setting-ccti-timer=0_1 congestion-control.ca-cong-setting-ccti-increase=0_1
            congestion-control.ca-cong-setting-trigger-threshold=0_1 congestion-control.ca-cong-setting-ccti-min=0_1
            """);

    private static final Map<String, String> FILES = Map.of(
            "NAMES", "0x10 \"leaf\"\n",
            "ROUTERS", "* *\n",
            "KEYS", "0x10 0x3\n",
            "GUIDS", "0x10\n",
            "GROUPS", "port-group\nname: top\nport-regexp: spine\nend-port-group\n",
            "WEIGHTS", "0x10 1 2\n",
            "TORUS", "torus 4 4 1\nxp_link 0xa 0xb\nyp_link 0xa 0xc\nxm_link 0xa 0xd\nym_link 0xa 0xe\n",
            "LFTS", """
                    Unicast lids [0-1] of switch Lid 2 guid 0x0000000000000010 ('leaf'):
                    0x0001 001 # Channel Adapter portguid 0x0000000000000021: 'host'
                    1 lids dumped
                    """);

    @TempDir
    Path folder;

    static Stream<String> settingsOfASubnet() {
        String prefix = Settings.prefixOf(SettingNames.ANY) + ".";
        return new SettingNames()
                .names.stream()
                        .filter(name -> name.startsWith(prefix))
                        .map(name -> name.substring(prefix.length()).replace(SettingNames.ANY, "all"))
                        .filter(name -> !Set.of("umad", "topology", "generate").contains(name));
    }

    @ParameterizedTest
    @MethodSource("settingsOfASubnet")
    void aSettingIsReportedAsAppliedExactlyIfTheSubnetTakesIt(String name) throws IOException {
        String value = OTHER_VALUES.get(name);
        assertThat(value).as("another value for " + name).isNotNull();
        value = value.replace("0_1", "0 1");
        if (FILES.containsKey(value)) {
            value = Files.writeString(folder.resolve(value), FILES.get(value)).toString();
        }
        Map<String, String> flags = new HashMap<>();
        if (name.equals("port-groups-file")) {
            // Groups count only where a list names them.
            Path roots = Files.writeString(folder.resolve("roots"), "0x10\ntop\n");
            flags.put("heddle.root-guid-file", roots.toString());
        }
        LoadedSettings started = load(Map.copyOf(flags));
        flags.put("heddle." + name, value);
        LoadedSettings wanted = load(flags);
        SubnetSettings running = first(started).reloaded(first(wanted));

        SettingsDifference difference = SettingsDifference.between(started.values(), started, wanted);

        boolean taken = !running.equals(first(started));
        assertThat(taken ? difference.applied() : difference.pending())
                .extracting(LiveSettings.Change::key)
                .contains("heddle." + name);
        assertThat(taken ? difference.pending() : difference.applied()).isEmpty();
        assertThat(running.sweepFor(first(load(flags)))).as("a second reload").isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "//db/heddle?password=hunter2",
                "//db/heddle?user=a&sslpassword=hunter2",
                "//a:hunter2@db/heddle",
                "//db/heddle;password=hunter2"
            })
    void noSpellingOfTheDatabaseUrlShowsItsPassword(String url) {
        Settings settings = new Settings(Map.of("heddle.database-url", "jdbc:postgresql:" + url));

        assertThat(SettingValues.of(settings, Optional.empty()).toString()).doesNotContain("hunter2");
    }

    private static LoadedSettings load(Map<String, String> flags) {
        // Without a key, m-key-per-port means nothing.
        Map<String, String> all = new HashMap<>(Map.of("heddle.m-key", "0x9"));
        all.putAll(flags);
        return LoadedSettings.of(new Settings(all));
    }

    private static SubnetSettings first(LoadedSettings loaded) {
        return loaded.subnets().get(Subnets.FIRST);
    }
}
