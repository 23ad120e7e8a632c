package dev.heddle.rpc;

import dev.heddle.analysis.Isolation;
import dev.heddle.api.v1.CutOff;
import dev.heddle.ib.Guid;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.topology.Link;
import dev.heddle.topology.Node;
import dev.heddle.topology.PortId;
import io.grpc.Status.Code;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that forecasts, drains and twins have in common. */
final class Supposing {
    private static final int NAMED = 1_000;

    private Supposing() {}

    /** The manager's own port, which is known once the fabric is. */
    static PortId manager(View view) {
        PortId local = view.snapshot().fabric().local();
        if (local == null) {
            throw Errors.of(
                    Code.FAILED_PRECONDITION, "the fabric has not been discovered yet; wait for the first sweep");
        }
        return local;
    }

    static Link link(String field, PortId end, Names names) {
        PortId peer = names.topology().peerOf(end);
        if (peer == null) {
            throw Errors.notFound(
                    field,
                    end.number() == 0 ? "a switch has many links; write NODE[PORT]" : "port " + end + " has no link");
        }
        return new Link(end, peer);
    }

    static Guid aSwitch(String field, String text, Names names) {
        Node node = names.node(field, text);
        if (!node.isSwitch()) {
            throw Errors.invalid(field, node.guid() + " is not a switch");
        }
        return node.guid();
    }

    /** @param path what comes before {@code engines} and {@code max_vls} in the names of the fields */
    static RoutingPolicy policy(RoutingPolicy present, String path, List<String> engines, @Nullable Integer maxVls) {
        RoutingPolicy policy =
                engines.isEmpty() ? present : Errors.checking(path + "engines", () -> present.withEngines(engines));
        return maxVls == null ? policy : Errors.checking(path + "max_vls", () -> policy.withMaxVls(maxVls));
    }

    static CutOff cutOff(Isolation isolation, Names names) {
        return CutOff.newBuilder()
                .setHostCount(isolation.hosts().size())
                .addAllHosts(isolation.hosts().stream()
                        .limit(NAMED)
                        .map(host -> names.ref(host.id()))
                        .toList())
                .setSwitchCount(isolation.switches().size())
                .addAllSwitches(isolation.switches().stream()
                        .limit(NAMED)
                        .map(names::nodeRef)
                        .toList())
                .setManager(isolation.manager())
                .build();
    }
}
