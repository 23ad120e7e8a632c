package dev.heddle.app.cli;

import dev.heddle.analysis.Balance;
import dev.heddle.analysis.JobSpeeds;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Refusal;
import dev.heddle.plan.RoutingWarning;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Tiers;
import dev.heddle.policy.job.JobFile;
import dev.heddle.verify.Finding;
import dev.heddle.verify.Verdict;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The JSON object that {@code route} and {@code verify} print. */
final class Report {
    private final ObjectNode json = JsonNodeFactory.instance.objectNode();
    private final Topology topology;

    Report(Topology topology) {
        this.topology = topology;
    }

    Report rationale(Rationale rationale) {
        json.put("engine", rationale.engine()).put("explanation", rationale.explanation());
        if (!rationale.shape().isEmpty()) {
            json.put("shape", rationale.shape());
        }
        json.put("rootCount", rationale.roots().size());
        return this;
    }

    Report sizes() {
        json.put("switches", topology.count(NodeType.SWITCH))
                .put("adapters", topology.count(NodeType.ADAPTER))
                .put("routers", topology.count(NodeType.ROUTER))
                .put("links", topology.links().size());
        return this;
    }

    /** The verdict asks for no path between two components, so it alone would not show a split. */
    Report components(SwitchGraph graph, HopMatrix hops) {
        json.put("pieces", Tiers.components(graph, hops).size());
        return this;
    }

    Report seconds(String name, Duration time) {
        json.put(name, rounded(time.toNanos() / 1e9, 1e6));
        return this;
    }

    Report balance(Balance balance) {
        json.put("worstLinkLoad", balance.worstLoad())
                .put("worstRateLoad", balance.worstRateLoad())
                .put("stretch", rounded(balance.stretch(), 1e4))
                .put("effectiveBisectionBandwidth", rounded(balance.bisection(), 1e4))
                .put("rateBisectionBandwidth", rounded(balance.rateBisection(), 1e4));
        return this;
    }

    /** @param before the same jobs on the engine's own tables, if those are known */
    Report jobs(JobFigures now, @Nullable JobFigures before) {
        speeds(now.speeds());
        ArrayNode list = json.putArray("jobs");
        for (int job = 0; job < now.jobs().size(); job++) {
            JobFile.Entry listed = now.jobs().get(job);
            ObjectNode entry = list.addObject()
                    .put("name", listed.name())
                    .put("pattern", listed.traffic().pattern().name())
                    .put("hostCount", listed.hostCount())
                    .put("portCount", now.speeds().presentPorts(job))
                    .put("speed", rounded(now.speeds().speed(job), 1e4));
            if (before != null) {
                entry.put("speedWithoutJobRoutes", rounded(before.speeds().speed(job), 1e4));
            }
            now.bottleneck(job).ifPresent(bottleneck -> describe(bottleneck, entry.putObject("bottleneck")));
            listed.notes().forEach(entry.putArray("notes")::add);
        }
        return this;
    }

    Report withoutJobRoutes(JobFigures before, Balance balance) {
        json.set(
                "withoutJobRoutes", new Report(topology).speeds(before.speeds()).balance(balance).json);
        return this;
    }

    private Report speeds(JobSpeeds speeds) {
        json.put("jobSpeed", rounded(speeds.mean(), 1e4)).put("slowestJob", rounded(speeds.slowest(), 1e4));
        return this;
    }

    private void describe(JobFigures.Bottleneck bottleneck, ObjectNode entry) {
        describe(bottleneck.from(), entry.putObject("from"));
        describe(bottleneck.to(), entry.putObject("to"));
        entry.put("load", rounded(bottleneck.load(), 1e4));
        bottleneck.sharers().forEach(entry.putArray("sharedWith")::add);
    }

    private static double rounded(double value, double scale) {
        return Math.rint(value * scale) / scale;
    }

    Report verdict(Verdict verdict) {
        Verdict.Totals totals = verdict.totals();
        json.put("verdict", verdict.outcome().name())
                .put("scope", verdict.scope().name())
                .put("lanes", totals.vlsUsed())
                .put("pathCount", totals.pairs())
                .put("unreachablePathCount", totals.unreachablePairs())
                .put("forwardingLoopCount", totals.forwardingLoops())
                .put("creditLoopCount", totals.creditLoops())
                .put("missingLaneCount", totals.missingVls())
                .put("brokenTreeCount", totals.brokenTrees());
        addFindings(json, verdict);
        return this;
    }

    Report multicastTrees(int count) {
        json.put("multicastTreeCount", count);
        return this;
    }

    Report refusals(List<Refusal> refusals) {
        ArrayNode list = json.putArray("refusals");
        for (Refusal refusal : refusals) {
            ObjectNode entry = list.addObject().put("engine", refusal.engine()).put("reason", refusal.reason());
            if (refusal.verdict() != null) {
                addFindings(entry, refusal.verdict());
            }
        }
        return this;
    }

    /** A warning names only the first of the GUIDs that were not found, so all are listed beside it. */
    Report warnings(List<String> warnings, List<RoutingWarning> unmet) {
        warnings.forEach(json.putArray("warnings")::add);
        unmet.stream()
                .filter(warning -> !warning.absent().isEmpty())
                .forEach(warning -> warning.absent()
                        .forEach(json.withObjectProperty("notFound").putArray(warning.setting())::add));
        return this;
    }

    Report notes(List<String> notes) {
        notes.forEach(json.putArray("notes")::add);
        return this;
    }

    private void addFindings(ObjectNode parent, Verdict verdict) {
        ArrayNode list = parent.putArray("findings");
        verdict.findings().forEach(finding -> describe(finding, list.addObject()));
    }

    private void describe(Finding finding, ObjectNode entry) {
        ArrayNode witness = entry.arrayNode();
        String kind;
        if (finding instanceof Finding.DeadEnd deadEnd) {
            kind = "DEAD_END";
            deadEnd.path().forEach(port -> step(witness, port));
        } else if (finding instanceof Finding.ForwardingLoop loop) {
            kind = "FORWARDING_LOOP";
            loop.loop().forEach(port -> step(witness, port));
        } else if (finding instanceof Finding.CreditLoop loop) {
            kind = "CREDIT_LOOP";
            loop.cycle().forEach(channel -> step(witness, channel.from()).put("virtualLane", channel.vl()));
        } else if (finding instanceof Finding.MissingVl missing) {
            kind = "MISSING_LANE";
            step(witness, missing.channel().from())
                    .put("virtualLane", missing.channel().vl());
        } else {
            kind = "BROKEN_TREE";
            step(witness, ((Finding.BrokenTree) finding).port());
        }
        entry.put("kind", kind).put("detail", finding.describe()).set("witness", witness);
    }

    private ObjectNode step(ArrayNode witness, PortId port) {
        return describe(port, witness.addObject());
    }

    private ObjectNode describe(PortId port, ObjectNode entry) {
        return entry.put("nodeGuid", port.node().toString())
                .put(
                        "description",
                        topology.node(port.node()).map(Node::description).orElse(""))
                .put("port", port.number());
    }

    /** Only ASCII, so that a description can neither steer the terminal nor suffer from its encoding. */
    void print(PrintWriter out) {
        JsonMapper mapper =
                JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
        out.println(mapper.writerWithDefaultPrettyPrinter().writeValueAsString(json));
    }
}
