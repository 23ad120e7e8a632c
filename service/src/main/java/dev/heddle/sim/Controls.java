package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Trap;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.function.Predicate;

/**
 * What someone in the machine room can do to a simulated fabric. Nodes keep the names that the topology gave them. An
 * unknown node or port is an {@link IllegalArgumentException}, and changes nothing.
 */
public final class Controls {
    private final SimFabric fabric;

    Controls(SimFabric fabric) {
        this.fabric = fabric;
    }

    /** Breaks the cable in a port. */
    public void cut(PortId end) {
        setCut(end, true);
    }

    /** Mends the cable in a port. The link is at Init once it has trained. */
    public void restore(PortId end) {
        setCut(end, false);
    }

    private void setCut(PortId end, boolean cut) {
        fabric.time.run(() -> {
            SimPort port = fabric.port(end);
            SimPort peer = farEnd(port);
            if (port.cut != cut) {
                port.cut = cut;
                peer.cut = cut;
                fabric.links.bounce(port);
            }
        });
    }

    /** The cables that are cut now. */
    public List<Link> cuts() {
        return cablesAt(port -> port.cut);
    }

    /** The cables that {@link #slow} or {@link #degrade} holds below their rate. */
    public List<Link> slowed() {
        return cablesAt(port -> port.peer != null && port.isSlowed());
    }

    private List<Link> cablesAt(Predicate<SimPort> chosen) {
        return fabric.time.call(() -> fabric.ports.stream()
                .filter(chosen)
                .map(port -> new Link(port.id(), farEnd(port).id()))
                .distinct()
                .sorted()
                .toList());
    }

    /** Pulls a cable out of one port and plugs it into a free one. */
    public void move(PortId from, PortId to) {
        fabric.time.run(() -> {
            SimPort old = fabric.port(from);
            SimPort far = farEnd(old);
            SimPort free = fabric.port(to);
            if (free.peer != null || free.number == 0) {
                throw new IllegalArgumentException(to + " is not free for a cable");
            }
            fabric.links.bounce(old);
            free.cut = old.cut;
            old.cut = false;
            old.peer = null;
            far.peer = free;
            free.peer = far;
            fabric.links.bounce(free);
        });
    }

    /** Makes a cable retrain to no more than this width and speed. */
    public void degrade(PortId end, LinkWidth width, LinkSpeed speed) {
        fabric.time.run(() -> {
            SimPort port = fabric.port(end);
            SimPort far = farEnd(port);
            for (SimPort side : List.of(port, far)) {
                side.widthLimit = width;
                side.speedLimit = speed;
            }
            fabric.links.bounce(port);
        });
    }

    /** Whether a cable has any rate below its own. */
    public boolean canSlow(PortId end) {
        return fabric.time.call(() -> LinkLayer.quarterRate(fabric.port(end), farEnd(fabric.port(end)))
                .isPresent());
    }

    /** Makes a cable retrain to a quarter of the rate that it was built with, or as near to that as its ports can. */
    public void slow(PortId end) {
        fabric.time.run(() -> {
            SimPort port = fabric.port(end);
            LinkLayer.Mode mode = LinkLayer.quarterRate(port, farEnd(port))
                    .orElseThrow(() -> new IllegalArgumentException(port + " has no lower rate"));
            if (port.widthLimit != mode.width() || port.speedLimit != mode.speed()) {
                degrade(end, mode.width(), mode.speed());
            }
        });
    }

    /** Lets a slowed cable retrain to the rate that it was built with. */
    public void restoreRate(PortId end) {
        fabric.time.run(() -> {
            SimPort port = fabric.port(end);
            if (port.isSlowed()) {
                for (SimPort side : List.of(port, farEnd(port))) {
                    side.widthLimit = side.spec.width();
                    side.speedLimit = side.spec.speed();
                }
                fabric.links.bounce(port);
            }
        });
    }

    /** The node loses its tables, LIDs and keys, and the processes on it die. */
    public void powerOff(Guid node) {
        fabric.time.run(() -> setPower(fabric.node(node), false));
    }

    /** As {@link #powerOff}, but the processes live on with dead handles, as when the adapter's driver is reloaded. */
    public void removeAdapter(Guid node) {
        fabric.time.run(() -> {
            fabric.node(node).ports().forEach(port -> port.clients.forEach(SimulatedPort::lose));
            powerOff(node);
        });
    }

    public void powerOn(Guid node) {
        fabric.time.run(() -> setPower(fabric.node(node), true));
    }

    /** Off and at once on again, so that its links are down only while they train. */
    public void reboot(Guid node) {
        fabric.time.run(() -> {
            powerOff(node);
            powerOn(node);
        });
    }

    private void setPower(SimNode node, boolean on) {
        if (node.powered == on) {
            return;
        }
        node.powered = on;
        for (SimPort port : node.ports()) {
            port.clients.forEach(SimulatedPort::close);
            if (port.number != 0) {
                fabric.links.bounce(port);
            }
        }
        node.reset();
    }

    /** A silent node keeps its links and goes on forwarding, but answers nothing and sends no traps. */
    public void silence(Guid node, boolean silent) {
        fabric.time.run(() -> fabric.node(node).silent = silent);
    }

    /** A silent port keeps its link up, but no MAD passes it in either direction. */
    public void silence(PortId port, boolean silent) {
        fabric.time.run(() -> fabric.port(port).silent = silent);
    }

    /** Makes a node answer with the node and port GUIDs of another. Naming the node twice gives it its own back. */
    public void duplicateGuids(Guid node, Guid original) {
        fabric.time.run(() -> {
            SimNode copy = fabric.node(node);
            SimNode source = fabric.node(original);
            copy.guid = original;
            for (SimPort port : copy.ports()) {
                port.guid = source.hasPort(port.number)
                        ? source.port(port.number).spec.guid()
                        : port.spec.guid();
                if (port.number != 0) {
                    fabric.links.bounce(port);
                }
            }
        });
    }

    /** Makes an adapter's port answer with another port's GUID, as the planes of an XDR port do. Its link stays as it is. */
    public void shareGuid(PortId port, PortId original) {
        fabric.time.run(
                () -> fabric.port(port).guid = fabric.port(original).spec.guid());
    }

    /** Does to a switch what NVIDIA's manager would. It lasts until the switch restarts. */
    public void setVendorRouting(Guid sw, VendorRouting routing) {
        fabric.time.run(() -> {
            SimNode node = fabric.node(sw);
            if (!node.isSwitch()) {
                throw new IllegalArgumentException(sw + " is not a switch");
            }
            node.tables().use(routing);
        });
    }

    /** Gives a node other firmware for congestion control. It lasts through restarts. */
    public void setCongestionSupport(Guid node, CongestionSupport support) {
        fabric.time.run(() -> fabric.node(node).congestionSupport = support);
    }

    /** Changes a node's description, which it reports with trap 144. */
    public void describe(Guid node, String description) {
        fabric.time.run(() -> {
            SimNode renamed = fabric.node(node);
            renamed.description = description;
            renamed.endPorts().forEach(fabric.traps::descriptionChanged);
        });
    }

    /** Has a node send a trap about one of its ports, with no cause behind it. */
    public void trap(PortId about, Trap trap) {
        fabric.time.run(() -> fabric.traps.raise(fabric.port(about), trap));
    }

    /** Gives an adapter's port room for alias GUIDs, as other firmware would. Call it before a manager reads the port. */
    public void setGuidCapacity(PortId id, int capacity) {
        fabric.time.run(() -> {
            SimPort port = fabric.port(id);
            port.guidCapacity = capacity;
            port.update(port.info().with(PortInfo.GUID_CAP, capacity));
        });
    }

    public void inject(Faults faults) {
        fabric.time.run(() -> fabric.faultInjector.faults = faults);
    }

    private static SimPort farEnd(SimPort port) {
        SimPort peer = port.peer;
        if (peer == null) {
            throw new IllegalArgumentException(port + " has no cable");
        }
        return peer;
    }
}
