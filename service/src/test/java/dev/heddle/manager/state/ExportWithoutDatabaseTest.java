package dev.heddle.manager.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.manager.opensm.OpenSmExportTest;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExportWithoutDatabaseTest {
    @Test
    void lidsAndRoutesAreExportedButNoPartitionsThatMayBeStale() throws IOException {
        Site site = new Site();
        Subnet master = site.startWithTenant();
        Map<String, String> whole = OpenSmExportTest.export(master, Map.of());

        Subnet standby = site.start(site.second);
        site.database.away = true;
        site.kill(master);
        site.settle();
        Map<String, String> files = OpenSmExportTest.export(standby, Map.of());

        assertThat(whole.get("partitions.conf")).contains(site.guid(site.member).toString());
        assertThat(files).containsEntry("lfts.dump", whole.get("lfts.dump")).doesNotContainKey("partitions.conf");
        assertThat(files.get("opensm.conf")).doesNotContain("partition_config_file");
        assertThat(files.get("README")).contains("THERE IS NO partitions.conf");
    }

    @Test
    void aQosPolicyThatIsNotKnownLeavesTheSitesOwnInForce() throws IOException {
        Site site = new Site();
        site.database.away = true;
        Subnet master = site.bench.start(site.first, Bench.withQos(2), site.database.storesOf(site.first));
        site.settle();

        Map<String, String> files = OpenSmExportTest.export(master, Map.of());

        assertThat(files.get("README")).contains("THERE IS NO qos-policy.conf");
        assertThat(files).doesNotContainKey("qos-policy.conf");
        assertThat(files.get("opensm.conf")).contains("qos TRUE").doesNotContain("qos_policy_file");
    }
}
