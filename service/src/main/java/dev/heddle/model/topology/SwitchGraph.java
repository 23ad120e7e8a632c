package dev.heddle.model.topology;

import dev.heddle.ib.Guid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The switches of a topology as dense indexes in GUID order, joined by channels. A channel is one direction of a
 * cable between two different switches; those that leave one switch are numbered consecutively, by port.
 */
public final class SwitchGraph {
    public static final int NONE = Adjacency.NONE;

    private final Topology topology;
    private final List<Node> switches;
    private final Adjacency adjacency;
    private final int[] firstChannel;
    private final int[] channelBySlot;
    private final int[] source;
    private final int[] port;
    private final int[] target;
    private final int[] targetPort;
    private final int[] reverse;
    private final double[] gbps;

    // These are noted as the channels are added, and then never change.
    private boolean equalRates = true;
    private double fastestGbps;
    private int leastVls = Integer.MAX_VALUE;

    private SwitchGraph(Topology topology) {
        this.topology = topology;
        switches = topology.switches();
        List<Guid> guids = new ArrayList<>();
        List<List<Port>> portLists = new ArrayList<>();
        int ports = 0;
        for (Node node : switches) {
            guids.add(node.guid());
            portLists.add(node.ports());
            ports += node.ports().size();
        }
        adjacency = new Adjacency(guids, portLists);
        firstChannel = new int[switches.size() + 1];
        channelBySlot = new int[adjacency.slotCount()];
        source = new int[ports];
        port = new int[ports];
        target = new int[ports];
        targetPort = new int[ports];
        gbps = new double[ports];
        for (int sw = 0; sw < switches.size(); sw++) {
            firstChannel[sw + 1] = addChannels(sw);
        }
        reverse = new int[channelCount()];
        for (int sw = 0; sw < switches.size(); sw++) {
            findReverses(sw);
        }
    }

    public static SwitchGraph of(Topology topology) {
        return new SwitchGraph(topology);
    }

    private int addChannels(int sw) {
        int channel = firstChannel[sw];
        Arrays.fill(channelBySlot, adjacency.slot(sw, 0), adjacency.slot(sw + 1, 0), NONE);
        for (Port out : node(sw).ports()) {
            PortId peer = out.peer();
            int neighbour = adjacency.neighbour(sw, out.number());
            if (peer != null && neighbour != NONE && neighbour != sw) {
                source[channel] = sw;
                port[channel] = out.number();
                target[channel] = neighbour;
                targetPort[channel] = peer.number();
                gbps[channel] = out.dataGbps();
                equalRates &= gbps[channel] == gbps[0];
                fastestGbps = Math.max(fastestGbps, gbps[channel]);
                leastVls = Math.min(leastVls, out.virtualLanes());
                channelBySlot[adjacency.slot(sw, out.number())] = channel++;
            }
        }
        return channel;
    }

    private void findReverses(int sw) {
        for (int channel = firstChannel[sw]; channel < firstChannel[sw + 1]; channel++) {
            reverse[channel] = channel(target[channel], targetPort[channel]);
        }
    }

    public Topology topology() {
        return topology;
    }

    public Adjacency adjacency() {
        return adjacency;
    }

    public int switchCount() {
        return firstChannel.length - 1;
    }

    public Node node(int sw) {
        return switches.get(sw);
    }

    /** The index of the switch with this node GUID, or {@link #NONE}. */
    public int indexOf(Guid node) {
        return adjacency.indexOf(node);
    }

    public int channelCount() {
        return firstChannel[switches.size()];
    }

    public int firstChannel(int sw) {
        return firstChannel[sw];
    }

    /** One past the last channel that leaves this switch. */
    public int endChannel(int sw) {
        return firstChannel[sw + 1];
    }

    public int degree(int sw) {
        return endChannel(sw) - firstChannel(sw);
    }

    /** The channel that leaves by this port, or {@link #NONE} if no other switch is behind it. */
    public int channel(int sw, int portNumber) {
        return channelBySlot[adjacency.slot(sw, portNumber)];
    }

    /** The switch behind this port, or {@link #NONE}. */
    public int neighbour(int sw, int portNumber) {
        int channel = channel(sw, portNumber);
        return channel == NONE ? NONE : target[channel];
    }

    public int source(int channel) {
        return source[channel];
    }

    /** The port by which the channel leaves its source. */
    public int port(int channel) {
        return port[channel];
    }

    public int target(int channel) {
        return target[channel];
    }

    /** The port by which the channel enters its target. */
    public int targetPort(int channel) {
        return targetPort[channel];
    }

    /** The other direction of the same cable. */
    public int reverse(int channel) {
        return reverse[channel];
    }

    /** The channel's capacity: the {@linkplain Port#dataGbps data rate} of the port by which it leaves. */
    public double gbps(int channel) {
        return gbps[channel];
    }

    /** The highest capacity of any channel; 0 if there is none. */
    public double fastestGbps() {
        return fastestGbps;
    }

    public boolean hasEqualRates() {
        return equalRates;
    }

    /** The data VLs that every channel can run; 1 if there is none. */
    public int commonVls() {
        return channelCount() == 0 ? 1 : Math.max(leastVls, 1);
    }

    /** The data VLs that the port by which the channel leaves can run. */
    public int virtualLanes(int channel) {
        return node(source[channel]).port(port[channel]).orElseThrow().virtualLanes();
    }

    public PortId sourcePort(int channel) {
        return new PortId(node(source[channel]).guid(), port[channel]);
    }

    public Link link(int channel) {
        return new Link(sourcePort(channel), sourcePort(reverse[channel]));
    }
}
