package dev.heddle.store;

import dev.heddle.ib.Guid;
import dev.heddle.manager.sweep.schedule.Changes;
import dev.heddle.manager.sweep.schedule.Changes.Sample;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/** A finished sweep's report as JSON. */
final class SweepJson {
    /** The stored shape, which stays as it is when the types in memory change. */
    record Content(
            long id,
            String kind,
            List<String> causes,
            String state,
            long startMillis,
            Map<String, Long> phaseNanos,
            int gets,
            int sets,
            Items nodesAdded,
            Items nodesRemoved,
            Items linksAdded,
            Items linksRemoved,
            int lidsAssigned,
            int lftEntries,
            int mftBlocks,
            List<ProblemEntry> problems,
            String failure) {}

    record Items(int count, List<String> first) {
        static <T> Items of(Sample<T> sample, Function<T, String> text) {
            return new Items(sample.count(), sample.first().stream().map(text).toList());
        }

        <T> Sample<T> sample(Function<String, T> item) {
            return new Sample<>(count, first.stream().map(item).toList());
        }
    }

    record ProblemEntry(String kind, String port, String detail) {}

    private SweepJson() {}

    static String write(SweepReport sweep) {
        Changes changes = sweep.changes();
        Map<String, Long> phases = new LinkedHashMap<>();
        sweep.phases().forEach((phase, time) -> phases.put(phase.name(), time.toNanos()));
        return StoredJson.MAPPER.writeValueAsString(new Content(
                sweep.id(),
                sweep.kind().name(),
                sweep.causes(),
                sweep.state().name(),
                Objects.requireNonNull(sweep.startTime()).toEpochMilli(),
                phases,
                sweep.gets(),
                sweep.sets(),
                Items.of(changes.nodesAdded(), Guid::toString),
                Items.of(changes.nodesRemoved(), Guid::toString),
                Items.of(changes.linksAdded(), SweepJson::text),
                Items.of(changes.linksRemoved(), SweepJson::text),
                changes.lidsAssigned(),
                changes.lftEntries(),
                changes.mftBlocks(),
                sweep.problems().stream()
                        .map(problem -> new ProblemEntry(
                                problem.kind().name(), EventColumns.text(problem.port()), problem.detail()))
                        .toList(),
                sweep.failure()));
    }

    static SweepReport read(String json) {
        Content content = StoredJson.MAPPER.readValue(json, Content.class);
        Map<SweepPhase, Duration> phases = new EnumMap<>(SweepPhase.class);
        content.phaseNanos().forEach((phase, nanos) -> phases.put(SweepPhase.valueOf(phase), Duration.ofNanos(nanos)));
        return new SweepReport(
                content.id(),
                SweepKind.valueOf(content.kind()),
                content.causes(),
                SweepReport.State.valueOf(content.state()),
                null,
                Instant.ofEpochMilli(content.startMillis()),
                phases.values().stream().reduce(Duration.ZERO, Duration::plus),
                phases,
                content.gets(),
                content.sets(),
                new Changes(
                        content.nodesAdded().sample(Guid::parse),
                        content.nodesRemoved().sample(Guid::parse),
                        content.linksAdded().sample(SweepJson::link),
                        content.linksRemoved().sample(SweepJson::link),
                        content.lidsAssigned(),
                        content.lftEntries(),
                        content.mftBlocks()),
                content.problems().stream()
                        .map(entry -> new Problem(
                                Problem.Kind.valueOf(entry.kind()), EventColumns.port(entry.port()), entry.detail()))
                        .toList(),
                content.failure());
    }

    private static String text(Link link) {
        return EventColumns.text(link.a()) + " " + EventColumns.text(link.b());
    }

    private static Link link(String text) {
        int space = text.indexOf(' ');
        return new Link(EventColumns.port(text.substring(0, space)), EventColumns.port(text.substring(space + 1)));
    }
}
