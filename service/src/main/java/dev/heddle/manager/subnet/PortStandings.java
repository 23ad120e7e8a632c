package dev.heddle.manager.subnet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.heddle.manager.congestion.CongestionWriter;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.snapshot.PortStanding.Kind;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.BabblingPorts;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.LinkModes;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.port.EnabledRates;
import dev.heddle.policy.port.ForcedRates;
import dev.heddle.policy.port.PortPolicy;
import java.util.List;

/** Says how far a master's settings for ports have taken effect. Readers work that out, once for each snapshot. */
final class PortStandings {
    private final BabblingPorts babbling;
    private final CongestionWriter congestion;
    private final ListMultimap<Kind, PortId> ofLinks = byKind();
    private long revision = -1;
    private PortPolicy examinedUnder = PortPolicy.DEFAULT;

    PortStandings(BabblingPorts babbling, CongestionWriter congestion) {
        this.babbling = babbling;
        this.congestion = congestion;
    }

    synchronized List<PortStanding> of(Snapshot snapshot, PortPolicy policy) {
        if (snapshot.unicastRevision() != revision || !policy.equals(examinedUnder)) {
            examinedUnder = policy;
            revision = snapshot.unicastRevision();
            ofLinks.clear();
            if (!policy.rates().equals(ForcedRates.NONE) || policy.maxVls().isPresent()) {
                snapshot.topology().links().forEach(link -> examine(link, snapshot.fabric(), policy));
            }
        }
        ListMultimap<Kind, PortId> all = byKind();
        all.putAll(ofLinks);
        all.putAll(Kind.BABBLING, babbling.ports());
        congestion.standings().forEach((port, kind) -> all.put(kind, port));
        return Multimaps.asMap(all).entrySet().stream()
                .map(ports -> PortStanding.of(ports.getKey(), ports.getValue()))
                .toList();
    }

    private void examine(Link link, Fabric fabric, PortPolicy policy) {
        FabricPort port = fabric.port(link.a()).orElseThrow();
        if (!port.isActive()) {
            return;
        }
        EnabledRates a = EnabledRates.of(link.a(), fabric, policy.rates());
        EnabledRates b = EnabledRates.of(link.b(), fabric, policy.rates());
        if (!a.next().equals(a.present())) {
            ofLinks.put(Kind.RATE_REFUSED, link.a());
        }
        if (!b.next().equals(b.present())) {
            ofLinks.put(Kind.RATE_REFUSED, link.b());
        }
        if (a.withheld() || b.withheld()) {
            ofLinks.put(Kind.RATE_WITHHELD, link.a());
        }
        LinkModes active = LinkModes.active(fabric.node(link.a().node()).orElseThrow(), port);
        boolean rateExcluded = !policy.rates().equals(ForcedRates.NONE)
                && !active.and(a.present()).and(b.present()).isUsable();
        if (rateExcluded
                || (port.fdr10() && policy.rates().fdr10() == ForcedRates.Fdr10.DISABLED)
                || port.info().operationalVls() > policy.maxVls().orElse(Integer.MAX_VALUE)) {
            ofLinks.put(Kind.AWAITS_TRAINING, link.a());
        }
    }

    private static ListMultimap<Kind, PortId> byKind() {
        return MultimapBuilder.enumKeys(Kind.class).arrayListValues().build();
    }
}
