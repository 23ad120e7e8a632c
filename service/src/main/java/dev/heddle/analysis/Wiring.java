package dev.heddle.analysis;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A topology's ports as objects that point at one another, so that following a cable needs no look-up. */
final class Wiring {
    /** A port, with what its cable can carry. */
    static final class Socket {
        final PortId id;

        /** The port's switch, or {@link SwitchGraph#NONE}. */
        final int sw;

        Mtu mtu;
        Rate rate;
        int vls;

        @Nullable
        Socket peer;

        private Socket(Node node, Port port, int sw) {
            this.sw = sw;
            id = new PortId(node.guid(), port.number());
            mtu = port.mtuCap();
            rate = port.rate();
            vls = port.virtualLanes();
        }

        private void plug(Socket far) {
            peer = far;
            mtu = mtu.min(far.mtu);
            rate = rate.min(far.rate);
            vls = Math.min(vls, far.vls);
        }

        /** The switch at which this end port's packets enter the fabric, or {@link SwitchGraph#NONE}. */
        int homeSwitch() {
            return peer == null ? sw : peer.sw;
        }
    }

    private final Map<Guid, @Nullable Socket[]> byNode = new HashMap<>();
    private final @Nullable Socket[][] bySwitch;

    Wiring(SwitchGraph graph) {
        bySwitch = new Socket[graph.switchCount()][];
        for (Node node : graph.topology().nodes()) {
            int sw = graph.indexOf(node.guid());
            @Nullable Socket[] sockets = new Socket[node.portCount() + 1];
            byNode.put(node.guid(), sockets);
            if (sw != SwitchGraph.NONE) {
                bySwitch[sw] = sockets;
            }
            for (Port port : node.ports()) {
                Socket socket = new Socket(node, port, sw);
                sockets[port.number()] = socket;
                Socket far = port.peer() == null ? null : socket(port.peer());
                if (far != null) {
                    socket.plug(far);
                    far.plug(socket);
                }
            }
        }
    }

    @Nullable
    Socket socket(PortId id) {
        @Nullable Socket[] sockets = byNode.get(id.node());
        return sockets == null ? null : sockets[id.number()];
    }

    @Nullable
    Socket socket(int sw, int port) {
        return port < bySwitch[sw].length ? bySwitch[sw][port] : null;
    }
}
