package dev.heddle.manager.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.diagnosis.Diagnosis.Impact;
import dev.heddle.manager.diagnosis.Diagnosis.Severity;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Collective;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** A master with a database on a fat tree. In that of 8 leaves, hosts 0 to 3 hang on the first, and so on. */
final class DiagnosisBench {
    final Bench bench;
    final FaultyDatabase database = new FaultyDatabase();
    final Topology built;
    Subnet master;

    DiagnosisBench() {
        this(FabricSpec.parse("fattree2:8").topology());
    }

    DiagnosisBench(Topology topology) {
        built = topology;
        bench = new Bench(topology);
        master = bench.awaitUp(start(0, 5));
        pass(Duration.ofSeconds(25));
    }

    Subnet start(int host, int priority) {
        PortId at = bench.hosts().get(host);
        return bench.start(at, TestSettings.ofPriority(priority), database.storesOf(at));
    }

    void restart() {
        bench.kill(master);
        pass(Duration.ofSeconds(5));
        master = bench.awaitUp(start(0, 5));
        pass(Duration.ofSeconds(15));
    }

    void pass(Duration time) {
        bench.sim.runFor(time);
    }

    void settle() {
        pass(Duration.ofSeconds(2));
    }

    Instant now() {
        return bench.sim.clock().instant();
    }

    EndPort port(int host) {
        PortId id = bench.hosts().get(host);
        return built.endPort(built.port(id).orElseThrow().guid()).orElseThrow();
    }

    Link linkOf(int host) {
        return new Link(port(host).id(), port(host).port().peer());
    }

    Node leafOf(int host) {
        return built.node(port(host).port().peer().node()).orElseThrow();
    }

    List<Link> uplinks(int host) {
        return leafOf(host).links().stream().filter(bench.trunks()::contains).toList();
    }

    /** The link by which the first host's packets to the second leave its leaf. */
    Link uplinkFrom(int from, int to) {
        var hop = master.snapshot()
                .tracer()
                .trace(port(from), master.snapshot().lids().lidOf(port(to).guid()))
                .hops()
                .get(1);
        return new Link(hop.from(), hop.to());
    }

    /** Changes with an audit entry, as the API makes them. */
    ChangeOptions audited() {
        return new ChangeOptions(false, "", master.history().auditor("ops"));
    }

    void startJob(String id, Collective.Pattern pattern, int... hosts) {
        List<Guid> ports =
                Arrays.stream(hosts).mapToObj(host -> port(host).guid()).toList();
        startJob(id, new Collective(pattern, List.of(ports)));
    }

    void startJob(String id, Collective traffic) {
        Instant end = now().plus(Duration.ofDays(2));
        master.jobs().add(new Job(id, List.of(), traffic, List.of(), "ops", now(), end, 0, 0), audited());
        settle();
    }

    void degrade(Link link) {
        bench.sim
                .controls()
                .degrade(
                        link.a(),
                        LinkWidth.X1,
                        built.port(link.a()).orElseThrow().speed());
        settle();
    }

    void countErrors(Link link, int count) {
        bench.sim.traffic().count(link.a(), PortCounter.SYMBOL_ERRORS, count);
        pass(Duration.ofSeconds(20));
    }

    void cut(List<Link> links) {
        links.forEach(link -> bench.sim.controls().cut(link.a()));
        settle();
    }

    void restore(List<Link> links) {
        links.forEach(link -> bench.sim.controls().restore(link.a()));
        settle();
    }

    /** With no host, about the whole fabric. */
    Diagnosis ofHosts(int... hosts) {
        return ask(master, Question.about(nodes(hosts), null, null, now()));
    }

    List<Node> nodes(int... hosts) {
        return Arrays.stream(hosts).mapToObj(host -> port(host).node()).toList();
    }

    Diagnosis ofJob(String id) {
        return ask(
                master,
                Question.aboutJob(id, List.of(), null, null, evidence(master)).orElseThrow());
    }

    static Evidence evidence(Subnet subnet) {
        return Evidence.of(subnet, subnet.snapshot());
    }

    static Diagnosis ask(Subnet subnet, Question question) {
        return Diagnoser.diagnose(evidence(subnet), question, 20, () -> {});
    }

    static List<Impact> serious(Diagnosis diagnosis) {
        return diagnosis.findings().stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .toList();
    }

    static Impact on(Link link, Diagnosis diagnosis) {
        List<Impact> found = diagnosis.findings().stream()
                .filter(finding -> finding.fault().links().equals(List.of(link)))
                .toList();
        assertThat(found).as(diagnosis.summary()).hasSize(1);
        return found.get(0);
    }
}
