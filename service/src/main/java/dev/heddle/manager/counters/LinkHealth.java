package dev.heddle.manager.counters;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A link that needs attention, with its worst symptom first.
 *
 * @param hold present if the master has found it bad
 */
public record LinkHealth(
        Link link, List<Symptom> symptoms, @Nullable LinkHold hold) {
    public static final Comparator<LinkHealth> WORST_FIRST =
            Comparator.comparing(health -> health.symptoms.get(0), Symptom.WORST_FIRST);

    /** The counters that speak of a bad cable or of lost data. The others also rise on a healthy fabric. */
    public static final List<PortCounter> LINK_ERRORS = List.of(
            PortCounter.SYMBOL_ERRORS,
            PortCounter.LINK_ERROR_RECOVERIES,
            PortCounter.RECEIVE_ERRORS,
            PortCounter.REMOTE_PHYSICAL_ERRORS,
            PortCounter.TRANSMIT_DISCARDS,
            PortCounter.LINK_INTEGRITY_ERRORS,
            PortCounter.BUFFER_OVERRUNS,
            PortCounter.FEC_UNCORRECTABLE_BLOCKS);

    /** A host that reboots takes its link down twice: once for the firmware, and once for the driver. */
    private static final int FLAPS = 3;
    // A tick has no fixed length, so waiting is judged against the data that was sent.
    private static final double CONGESTED_TICKS_PER_BYTE = 0.001;
    private static final double CONGESTED_TICKS_PER_SECOND = 100_000;

    /** When the earliest symptom began, if any tells. */
    public Optional<Instant> start() {
        return symptoms.stream()
                .flatMap(symptom -> Stream.ofNullable(symptom.start()))
                .min(Comparator.naturalOrder());
    }

    public boolean shows(Symptom.Kind kind) {
        return symptoms.stream().anyMatch(symptom -> symptom.kind() == kind);
    }

    /** What the link's ports show now. */
    static List<Symptom> examine(Link link, Fabric fabric, Readings readings) {
        List<Symptom> symptoms = new ArrayList<>();
        List<Symptom> flaps = new ArrayList<>();
        for (PortId end : List.of(link.a(), link.b())) {
            readings.of(end).ifPresent(reading -> {
                flapping(end, reading).ifPresent(flaps::add);
                errors(end, reading).ifPresent(symptoms::add);
                congestion(end, reading).ifPresent(symptoms::add);
            });
        }
        flaps.stream().min(Symptom.WORST_FIRST).ifPresent(symptoms::add);
        degradation(link, fabric).ifPresent(symptoms::add);
        return symptoms;
    }

    static String words(PortCounter counter) {
        return counter.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static Optional<Symptom> flapping(PortId end, Reading reading) {
        long downs = reading.recentRise(PortCounter.LINK_DOWNED);
        return downs < FLAPS
                ? Optional.empty()
                : Optional.of(new Symptom(Symptom.Kind.FLAPPING, end, (double) downs, "went down " + downs + " times"));
    }

    static Optional<Symptom> errors(PortId end, Reading reading) {
        return errorsOf(end, reading::recentRise);
    }

    static Optional<Symptom> errorsOf(PortId end, ToLongFunction<PortCounter> rises) {
        long sum = 0;
        List<String> parts = new ArrayList<>();
        for (PortCounter counter : LINK_ERRORS) {
            long rise = rises.applyAsLong(counter);
            if (rise > 0) {
                sum += rise;
                parts.add(words(counter) + " +" + rise);
            }
        }
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(new Symptom(Symptom.Kind.ERRORS, end, (double) sum, String.join(", ", parts)));
    }

    static Optional<Symptom> congestion(PortId end, Reading reading) {
        double ticks = reading.rate(PortCounter.TRANSMIT_WAIT).orElse(0);
        double bytes = reading.rate(PortCounter.TRANSMIT_DATA).orElse(0);
        if (ticks < CONGESTED_TICKS_PER_SECOND || ticks < bytes * CONGESTED_TICKS_PER_BYTE) {
            return Optional.empty();
        }
        String detail = String.format(Locale.ROOT, "waits %,.0f ticks a second to send", ticks);
        return Optional.of(new Symptom(Symptom.Kind.CONGESTED, end, ticks, detail));
    }

    private static Optional<Symptom> degradation(Link link, Fabric fabric) {
        FabricNode nodeA = fabric.node(link.a().node()).orElseThrow();
        FabricNode nodeB = fabric.node(link.b().node()).orElseThrow();
        FabricPort a = nodeA.port(link.a().number()).orElseThrow();
        FabricPort b = nodeB.port(link.b().number()).orElseThrow();
        int sharedWidths =
                a.info().get(PortInfo.LINK_WIDTH_SUPPORTED) & b.info().get(PortInfo.LINK_WIDTH_SUPPORTED);
        LinkWidth bestWidth =
                a.info().with(PortInfo.LINK_WIDTH_SUPPORTED, sharedWidths).widestSupported();
        LinkSpeed bestSpeed = Collections.min(List.of(
                a.info().fastestSupported(nodeA.capabilities(a)), b.info().fastestSupported(nodeB.capabilities(b))));
        LinkWidth width = a.info().width();
        LinkSpeed speed = nodeA.speed(a);
        double lost = 1 - width.lanes() * speed.gbps() / (bestWidth.lanes() * bestSpeed.gbps());
        if (lost <= 0 || !a.isUp()) {
            return Optional.empty();
        }
        String detail = "runs at " + width + " " + speed + ", but both ends support " + bestWidth + " " + bestSpeed;
        return Optional.of(new Symptom(Symptom.Kind.DEGRADED, link.a(), lost, detail));
    }
}
