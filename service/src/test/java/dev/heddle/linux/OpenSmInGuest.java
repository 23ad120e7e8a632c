package dev.heddle.linux;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** OpenSM in the guest. All instances read one {@code partitions.conf}, as those of a site would. */
final class OpenSmInGuest implements Manager {
    private static final String SUBNET_UP = "SUBNET UP";

    private final Guest guest;
    private final Settings settings;
    private String log;
    private int pid;

    OpenSmInGuest(Guest guest, Settings settings) {
        this.guest = guest;
        this.settings = settings;
        start();
    }

    static void writePartitions(Guest guest, String rules) {
        guest.write("partitions.conf", rules);
    }

    private void start() {
        log = "opensm-%s.log".formatted(guest.run("echo $((++opensm_starts))").ok());
        guest.write("opensm.conf", """
                m_key %#x
                m_key_protection_level %d
                sminfo_polling_timeout 2000
                %s
                """.formatted(
                settings.mKey(),
                settings.mKey() == 0 ? 0 : 2,
                settings.options().stream().flatMap(OpenSmInGuest::lines).collect(Collectors.joining("\n"))));
        guest.write("weights", "");
        pid = guest.start(
                "opensm-output.log",
                "opensm -F opensm.conf -P partitions.conf -w weights -Q -Y qos-policy.conf -g %s -p %d -l %d -t 1000 -d2 -f /out/%s",
                SoftFabric.portGuid(settings.host()),
                settings.priority(),
                settings.lmc(),
                log);
    }

    /** OpenSM takes a line for each SL. */
    private static Stream<String> lines(String option) {
        String[] parts = option.split("=", 2);
        String name = parts[0].replace("congestion-control.enabled", "congestion_control")
                .replace("congestion-control.", "cc_")
                .replace('-', '_');
        String value = parts[1].replace("true", "TRUE");
        return (value.contains(" ") ? Stream.of(value.split(",", -1)) : Stream.of(value))
                .map(each -> name + " " + each);
    }

    @Override
    public Settings settings() {
        return settings;
    }

    @Override
    public Manager awaitSubnetUp() {
        return awaitLog(SUBNET_UP, 1);
    }

    @Override
    public Manager awaitStandby() {
        return awaitLog("Entering STANDBY state", 1);
    }

    private Manager awaitLog(String text, long count) {
        guest.eventually("OpenSM logs " + text, () -> assertThat(logged(text)).isGreaterThanOrEqualTo(count));
        return this;
    }

    private long logged(String text) {
        return Pattern.compile(text).matcher(guest.read(log)).results().count();
    }

    @Override
    public void setPartitions(String rules) {
        writePartitions(guest, rules);
        sweep();
    }

    /** OpenSM leaves a group that exists as it is. */
    @Override
    public void changeGroups(String rules) {
        writePartitions(guest, rules);
        kill();
        start();
        awaitSubnetUp();
    }

    @Override
    public void limitPaths(IpNetwork network) {
        guest.write("qos-policy.conf", """
                qos-levels
                qos-level
                name: default
                sl: 0
                end-qos-level
                qos-level
                name: limited
                sl: 0
                mtu-limit: 4
                rate-limit: 7
                end-qos-level
                end-qos-levels
                qos-match-rules
                qos-match-rule
                pkey: %#x
                qos-level-name: limited
                end-qos-match-rule
                end-qos-match-rules
                """.formatted(network.key & 0x7fff));
        sweep();
    }

    /** OpenSM has no drains, but avoids a link whose ends have a high hop weight. */
    @Override
    public void drain(String port) {
        int uplink = SoftFabric.UPLINKS.indexOf(port);
        guest.write(
                "weights",
                "0x02000000000010%d0 %d 9\n0x0200000000001080 %d 9"
                        .formatted(6 + uplink / 2, 17 + uplink % 2, 1 + uplink));
        sweep();
    }

    @Override
    public void undrain() {
        guest.write("weights", "");
        sweep();
    }

    @Override
    public void sweep() {
        long before = logged(SUBNET_UP);
        guest.run("kill -HUP %d", pid).ok();
        awaitLog(SUBNET_UP, before + 1);
    }

    @Override
    public void kill() {
        guest.kill(pid);
    }
}
