package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import dev.heddle.api.v1.ListNodesRequest;
import dev.heddle.format.export.SlurmTree;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.policy.job.Rails;
import io.grpc.StatusRuntimeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Opens the parsers of requests' fields, and of nodes' descriptions, to the fuzzer. */
public final class RequestTexts {
    private static final int MAX_DESCRIPTION = 64;
    private static final Topology DEMO = FabricSpec.parse("demo").generate().topology();
    private static final Names NAMES = new Names(DEMO, LidAssigner.assign(DEMO, 0, Map.of()));
    private static final Topology SMALL =
            FabricSpec.parse("mesh:2x1:2").generate().topology();
    private static final LidMap SMALL_LIDS = LidAssigner.assign(SMALL, 0, Map.of());
    private static final List<Integer> ITEMS = List.of(5, 4, 3, 2, 1);

    private RequestTexts() {}

    public static void name(String text) {
        List<String> list = List.of(text);
        attempt(() -> NAMES.node("f", text));
        attempt(() -> NAMES.selection("f", list));
        attempt(() -> NAMES.endPorts("f", text));
        attempt(() -> NAMES.links("f", list));
        attempt(() -> NAMES.switches("f", list));
        attempt(() -> NAMES.jobPorts("f", text));
        attempt(() -> NAMES.portsOfHost("f", text));
        attempt(() -> NAMES.linkById("f", ResourceName.of("f", text, "ports").id()));
        attempt(() -> Fields.pKey("f", text));
    }

    /** Each line describes a node. Whatever they say, a label names its own node, and ports find their rails. */
    public static void descriptions(String text) {
        List<String> lines = text.lines().limit(SMALL.nodes().size()).toList();
        Map<Guid, String> described = new HashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            described.put(SMALL.nodes().get(i).guid(), Ascii.truncate(lines.get(i), MAX_DESCRIPTION, ""));
        }
        Topology topology = SMALL.renamed(described);
        Names names = new Names(topology, SMALL_LIDS);
        for (Node node : topology.nodes()) {
            assertThat(names.nodes("f", topology.labels().of(node.guid()))).containsExactly(node);
        }
        topology.links()
                .forEach(link ->
                        assertThat(names.link("f", topology.labels().of(link))).isEqualTo(link));
        List<EndPort> ports = topology.endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .toList();
        assertThat(Rails.of(List.of(ports.subList(0, 2), ports.subList(2, 4))).rails().stream()
                        .flatMap(List::stream))
                .containsExactlyInAnyOrderElementsOf(
                        ports.stream().map(EndPort::guid).toList());
        try {
            new SlurmTree(topology, adapter -> true).writeConf(new StringBuilder());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String secondPage() {
        return Page.of(page(""), 0, ITEMS).nextToken();
    }

    public static void pageToken(String token) {
        attempt(() -> assertThat(Page.of(page(token), 0, ITEMS).items()).hasSizeLessThan(3));
        attempt(() ->
                assertThat(Page.ofHistory(page(token), ITEMS, id -> id).items()).hasSizeLessThan(3));
    }

    private static ListNodesRequest page(String token) {
        return ListNodesRequest.newBuilder().setPageSize(2).setPageToken(token).build();
    }

    public static void order(String text) {
        Comparator<Integer> any = Comparator.naturalOrder();
        attempt(() -> OrderBy.of(text, Map.of("name", any, "load", any)));
    }

    private static void attempt(Runnable reading) {
        try {
            reading.run();
        } catch (StatusRuntimeException refusal) {
            // The one way in which a request may be refused.
        }
    }
}
