package dev.heddle.manager.snapshot;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.heddle.analysis.PathTrace;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosMatcher;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.verify.CarriedSls;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The P_Key, SL and limits that paths get in one snapshot, for the SA and for those who ask what it would say. Threads may share it. */
public final class PathQos {
    private final Snapshot snapshot;
    private final @Nullable QosMatcher matcher;
    private final Supplier<CarriedSls> carried;
    private final int subnetTimeout;

    /** @param rules with the keys of the partitions that they name */
    public PathQos(Snapshot snapshot, QosRules rules) {
        this.snapshot = snapshot;
        matcher = rules.isEmpty()
                ? null
                : new QosMatcher(rules, snapshot.topology(), snapshot.fabric().local());
        // Only a master with such a policy reads the tables that it does not write.
        boolean readsTables = rules.needsSls() && snapshot.plan().isPresent();
        carried = Suppliers.memoize(() -> new CarriedSls(snapshot.fabric(), !readsTables));
        subnetTimeout = snapshot.subnetTimeout();
    }

    /** Absent without a policy. */
    public @Nullable QosMatcher matcher() {
        return matcher;
    }

    public CarriedSls carried() {
        return Objects.requireNonNull(carried.get());
    }

    /**
     * The source's key for a query that names none: its first that works, or the lowest of those that a level lists.
     *
     * @return {@link PKey#NONE} if there is none
     */
    public static PKey firstKey(List<PKey> source, List<PKey> destination, @Nullable QosLevel level) {
        if (level != null && !level.pKeys().isEmpty()) {
            return source.stream()
                    .filter(key -> level.allows(key) && admits(destination, key))
                    .min(Comparator.comparingInt(PKey::partition))
                    .orElse(PKey.NONE);
        }
        for (PKey key : source) {
            if (admits(destination, key)) {
                return key;
            }
        }
        return PKey.NONE;
    }

    private static boolean admits(List<PKey> held, PKey foreign) {
        for (PKey key : held) {
            if (key.admits(foreign)) {
                return true;
            }
        }
        return false;
    }

    /**
     * On several VLs a level adds no more than the QoS bit to the routing's SL, whatever it asks for.
     *
     * @param withoutPolicy the SL on one VL where no level applies
     */
    public int serviceLevel(int routed, @Nullable QosLevel level, int withoutPolicy) {
        if (snapshot.vls().isSingle()) {
            return level == null ? withoutPolicy : level.sl();
        }
        return level == null
                ? routed
                : routed | (level.sl() & snapshot.vls().map().qosBit());
    }

    public static PathLimits limits(PartitionPolicy partitions, PKey key, @Nullable QosLevel level) {
        return level == null ? partitions.limits(key) : partitions.limits(key).and(level.limits());
    }

    /** The level's PacketLifeTime, or the subnet timeout that ports were given. Hosts derive their own timeouts from it. */
    public int packetLife(@Nullable QosLevel level) {
        return level == null ? subnetTimeout : level.packetLife().orElse(subnetTimeout);
    }

    /**
     * The port on a path that discards an SL from {@link #serviceLevel}. The plan's own proof covers SL 0 and all SLs on
     * several VLs, and a path is followed only where some port of the fabric discards the SL.
     */
    public Optional<PortId> discarding(int sourceLid, int destinationLid, int sl) {
        if (sl == 0 || !snapshot.vls().isSingle() || carried().anyDiscarding(sl).isEmpty()) {
            return Optional.empty();
        }
        EndPort source = snapshot.tracer().owner(sourceLid);
        if (source == null) {
            return Optional.empty();
        }
        // As under OpenSM, an adapter's own table counts even on the path to itself.
        if (!source.node().isSwitch() && !carried().carries(source.id(), 0, sl)) {
            return Optional.of(source.id());
        }
        int in = 0;
        for (PathTrace.Hop hop :
                snapshot.tracer().trace(source, new Lid(destinationLid)).hops()) {
            if (!carried().carries(hop.from(), in, sl)) {
                return Optional.of(hop.from());
            }
            in = hop.to().number();
        }
        return Optional.empty();
    }
}
