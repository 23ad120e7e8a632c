package dev.heddle.web.ufm;

import com.google.common.collect.ImmutableSortedSet;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.PortSelector.Keyword;
import dev.heddle.web.rpc.Names;
import dev.heddle.web.rpc.View;
import java.util.NavigableSet;
import java.util.Objects;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Partitions, ports and settings as UFM's clients read them. */
final class UfmJson {
    private static final int KILOBYTE = 1024;

    /** The rates that infra-controller knows. Any other fails its whole listing, as does an MTU below 2 KB. */
    private static final NavigableSet<Double> RATES = ImmutableSortedSet.of(
            2.5, 5.0, 10.0, 14.0, 20.0, 25.0, 30.0, 40.0, 56.0, 60.0, 80.0, 100.0, 112.0, 120.0, 168.0, 200.0, 300.0);

    private UfmJson() {}

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    static ArrayNode array() {
        return JsonNodeFactory.instance.arrayNode();
    }

    static String key(PKey key) {
        return "0x" + Integer.toHexString(key.partition());
    }

    static ObjectNode partition(Partition partition, boolean withGuids, boolean withQos) {
        ObjectNode json = object().put("partition", partition.isDefault() ? "management" : partition.name())
                .put("ip_over_ib", partition.hasIpoib());
        if (partition.isDefault()) {
            json.put("membership", membership(accessOfHosts(partition)));
        }
        if (withGuids) {
            ArrayNode guids = json.putArray("guids");
            for (Member member : partition.members()) {
                if (member.ports() instanceof PortSelector.Port port) {
                    guids.addObject()
                            .put("guid", port.guid().digits())
                            .put("index0", member.index0())
                            .put("membership", membership(member.access()));
                }
            }
        }
        if (withQos) {
            // UFM has no word for "no limit", and its clients fail on a value that they do not know.
            Mtu mtu = Objects.requireNonNullElse(
                    partition.limits().mtu(), partition.parameters().mtu());
            Rate rate = Objects.requireNonNullElse(
                    partition.limits().rate(), partition.parameters().rate());
            json.putObject("qos_conf")
                    .put("mtu_limit", Math.max(mtu.bytes(), Mtu.BYTES_2048.bytes()) / KILOBYTE)
                    .put("rate_limit", RATES.floor(rate.gbps()))
                    .put("service_level", partition.serviceLevel());
        }
        return json;
    }

    static ObjectNode port(View view, Node node, FabricPort port) {
        Guid system = node.hardware().systemImageGuid();
        return object().put("guid", port.guid().digits())
                .put("name", port.guid().digits() + "_" + port.number())
                .put("systemID", (system.isZero() ? node.guid() : system).digits())
                .put("lid", view.lids().lidOf(port.guid()).value())
                .put("dname", node.description().substring(node.description().indexOf(' ') + 1) + "/" + port.number())
                .put("system_name", node.isSwitch() ? node.description() : Names.host(node))
                .put("physical_state", port.info().physicalState() == PhysicalState.LINK_UP ? "Link Up" : "Link Down")
                .put(
                        "logical_state",
                        switch (port.state()) {
                            case ACTIVE -> "Active";
                            case ARMED -> "Armed";
                            case INIT -> "Initialize";
                            case DOWN -> "Down";
                        });
    }

    static ObjectNode smConfiguration(View view) {
        SubnetSettings settings = view.subnet().settings();
        return object().put("subnet_prefix", hex(view.snapshot().subnetPrefix()))
                .put("m_key", hex(settings.sweeps().managementKey().value()))
                .put("sm_key", hex(settings.candidacy().smKey()))
                .put("sa_key", hex(settings.saKey().value()))
                .put(
                        "m_key_per_port",
                        settings.sweeps().managementKey().current().isPerPort());
    }

    /** What a host gets that is not named itself. Members are listed widest first, and the narrowest counts. */
    private static Access accessOfHosts(Partition partition) {
        return partition.members().stream()
                .filter(member ->
                        member.ports().equals(Keyword.ALL) || member.ports().equals(Keyword.ALL_CAS))
                .map(Member::access)
                .reduce(Access.LIMITED, (wider, narrower) -> narrower);
    }

    private static String membership(Access access) {
        return access == Access.LIMITED ? "limited" : "full";
    }

    private static String hex(long value) {
        return new Guid(value).toString();
    }
}
