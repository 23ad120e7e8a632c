package dev.heddle.web.rpc;

import dev.heddle.analysis.PathTrace;
import dev.heddle.api.v1.Path;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.PathQos;
import dev.heddle.manager.snapshot.Reach;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.qos.PathDemand;
import dev.heddle.policy.qos.QosLevel;
import dev.heddle.policy.qos.QosMatcher;
import dev.heddle.verify.CarriedSls;
import java.util.List;
import java.util.Optional;

/** A route as a message, with the P_Key, SL, MTU and rate that the SA gives for it. */
final class PathMessages {
    private final Refs refs;
    private final Snapshot snapshot;
    private final PartitionPolicy partitions;
    private final PathQos qos;

    /** A manager that is not master has no plan, and answers by the policy as it last read it. */
    PathMessages(View view) {
        refs = view.refs();
        snapshot = view.snapshot();
        partitions = view.subnet().partitions().policy();
        qos = snapshot.plan().isPresent()
                ? snapshot.pathQos()
                : new PathQos(
                        snapshot,
                        view.subnet()
                                .withPartitionKeys(
                                        view.subnet().qosRules().lastRead().rules()));
    }

    Path path(EndPort source, EndPort destination, Lid lid, PathDemand demand) {
        PathTrace trace = snapshot.tracer().trace(source, lid);
        List<PKey> shared = Reach.sharedKeys(snapshot, source.guid(), destination.guid());
        PKey asked = demand.pKey();
        List<PKey> usable = shared.stream()
                .filter(key -> asked == null || key.partition() == asked.partition())
                .toList();
        Optional<QosMatcher.Match> match = Optional.ofNullable(qos.matcher())
                .map(matcher ->
                        matcher.match(demand, source.guid(), keysOf(source), destination.guid(), keysOf(destination)));
        QosLevel level = match.map(QosMatcher.Match::level).orElse(null);
        PKey key = PathQos.firstKey(usable, keysOf(destination), level);
        int sl = qos.serviceLevel(trace.summary().serviceLevel(), level, partitions.serviceLevel(key));
        PathLimits limits = PathQos.limits(partitions, key, level);
        Path.Builder path = Path.newBuilder()
                .setSource(refs.port(source.id()))
                .setDestination(refs.port(destination.id()).toBuilder().setLid(lid.value()))
                .setDisposition(Enums.like(trace.summary().disposition(), Path.Disposition.class))
                .addAllPkeys(shared.stream().map(PKey::toString).toList())
                .setPkey(key.isValid() ? key.toString() : "")
                .setEnd(refs.port(trace.end()))
                .setServiceLevel(sl)
                .setMtu(limits.cap(trace.summary().mtu()).bytes())
                .setRateGbps(limits.cap(trace.summary().rate()).gbps())
                .setPacketLife(source.equals(destination) ? 0 : qos.packetLife(level));
        match.ifPresent(found -> path.getQosBuilder()
                .setRule(found.rule())
                .setRuleDescription(found.use())
                .setLevel(found.level().name()));
        addHops(trace, sl, path);
        if (!trace.summary().isDelivered()) {
            return path.build();
        }
        if (!key.isValid()) {
            return path.setDisposition(
                            usable.isEmpty()
                                    ? Path.Disposition.NO_SHARED_PARTITION
                                    : Path.Disposition.PARTITION_NOT_IN_LEVEL)
                    .build();
        }
        int sourceLid = snapshot.lids().lidOf(source.guid()).value();
        qos.discarding(sourceLid, lid.value(), sl)
                .or(() -> qos.discarding(lid.value(), sourceLid, sl))
                .ifPresent(port ->
                        path.setDisposition(Path.Disposition.SL_DISCARDED).setEnd(refs.port(port)));
        return path.build();
    }

    /** The tracer knows the VLs of the routing's own SL. Those of any other are in the ports' tables. */
    private void addHops(PathTrace trace, int sl, Path.Builder path) {
        int in = 0;
        for (PathTrace.Hop hop : trace.hops()) {
            path.addHopsBuilder()
                    .setFrom(refs.port(hop.from()))
                    .setTo(refs.port(hop.to()))
                    .setVirtualLane(
                            CarriedSls.vl(snapshot.fabric(), hop.from(), in, sl).orElse(hop.vl()))
                    .setMtu(hop.mtu().bytes())
                    .setRateGbps(hop.rate().gbps());
            in = hop.to().number();
        }
    }

    private List<PKey> keysOf(EndPort port) {
        return snapshot.fabric().port(port.id()).map(FabricPort::pKeys).orElse(List.of(PKey.DEFAULT));
    }
}
