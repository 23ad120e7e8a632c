package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.model.topology.Adjacency;
import dev.heddle.model.topology.PortId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A port as it last answered.
 *
 * @param guid all ports of a switch carry the GUID of its port 0
 * @param info holds the port's M_Key, so it is never shown whole
 * @param fdr10 whether the link runs at the vendor speed that PortInfo shows as QDR
 * @param peer absent when the port is down, or its neighbour is silent or was turned away
 * @param pKeys the P_Key table by index, less its empty end; absent until read, which ports between switches never are
 * @param qos absent unless this manager read or wrote the port's QoS tables
 */
public record FabricPort(
        int number,
        Guid guid,
        PortInfo info,
        boolean fdr10,
        @Nullable PortId peer,
        @Nullable List<PKey> pKeys,
        @Nullable PortQos qos)
        implements Adjacency.CableEnd {

    public FabricPort(int number, Guid guid, PortInfo info) {
        this(number, guid, info, false, null, null, null);
    }

    /** A switch's port 0 has no link to train, and counts as Active. */
    public PortState state() {
        return number == 0 ? PortState.ACTIVE : info.state();
    }

    public boolean isUp() {
        return state() != PortState.DOWN;
    }

    public boolean isActive() {
        return state() == PortState.ACTIVE;
    }

    /** Whether some manager has set this end port up since it started. That outlasts the loss of its link. */
    public boolean isManaged() {
        return info.get(PortInfo.MASTER_SM_LID) != 0;
    }

    /**
     * Drops two things that tell of the request and not of the port: the port by which it arrived, and the echo of
     * ClientReregister, which a later Set must not send again.
     */
    public FabricPort withInfo(PortInfo answer) {
        PortInfo kept = answer.edit()
                .set(PortInfo.CLIENT_REREGISTER, false)
                .set(PortInfo.LOCAL_PORT_NUM, number)
                .build();
        return new FabricPort(number, guid, kept, fdr10, peer, pKeys, qos);
    }

    public FabricPort withFdr10(boolean active) {
        return new FabricPort(number, guid, info, active, peer, pKeys, qos);
    }

    public FabricPort withPeer(@Nullable PortId newPeer) {
        return new FabricPort(number, guid, info, fdr10, newPeer, pKeys, qos);
    }

    public FabricPort withPKeys(@Nullable List<PKey> table) {
        return new FabricPort(number, guid, info, fdr10, peer, table == null ? null : withoutEmptyEnd(table), qos);
    }

    private static List<PKey> withoutEmptyEnd(List<PKey> table) {
        int size = table.size();
        while (size > 0 && !table.get(size - 1).isValid()) {
            size--;
        }
        return List.copyOf(table.subList(0, size));
    }

    public FabricPort withQos(@Nullable PortQos tables) {
        return new FabricPort(number, guid, info, fdr10, peer, pKeys, tables);
    }
}
