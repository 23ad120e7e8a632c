package dev.heddle.manager.sweep.discover;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.FabricSwitch;
import java.util.ArrayList;
import java.util.List;

/** Merges a new reading into what was known of a node, forgetting the tables that may have been lost since. */
final class NodeMerge {
    private NodeMerge() {}

    static FabricNode merge(FabricNode known, NodeReader reading) {
        SwitchInfo switchInfo = reading.switchInfo();
        boolean restarted = switchInfo != null && mayHaveRestarted(known, switchInfo, reading);
        List<FabricPort> ports = new ArrayList<>();
        for (FabricPort port : known.ports()) {
            PortInfo info = reading.ports().get(port.number());
            if (info == null) {
                ports.add(port);
                continue;
            }
            FabricPort read = port.withInfo(info).withFdr10(reading.isFdr10(port.number()));
            ports.add(restarted || !read.isActive() ? read.withPKeys(null).withQos(null) : read);
        }
        FabricNode node =
                new FabricNode(reading.identity(), reading.description(), List.copyOf(ports), known.forwarding());
        if (switchInfo == null) {
            return node;
        }
        return node.withForwarding(
                restarted ? FabricSwitch.unread(switchInfo) : known.asSwitch().withInfo(switchInfo));
    }

    /** A restart takes every link down, and resets the top of the forwarding table. */
    private static boolean mayHaveRestarted(FabricNode known, SwitchInfo info, NodeReader reading) {
        return !info.agrees(known.asSwitch().info(), SwitchInfo.LINEAR_FDB_TOP)
                || reading.ports().tailMap(1).values().stream().noneMatch(port -> port.state() == PortState.ACTIVE);
    }
}
