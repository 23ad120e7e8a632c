package dev.heddle.web.rpc;

import dev.heddle.api.v1.LinkTraffic;
import dev.heddle.api.v1.PortCounters;
import dev.heddle.api.v1.UnhealthyLink;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.counters.ExporterNames;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.Reading;
import dev.heddle.manager.counters.Readings;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Readings and symptoms as messages of the contract. */
final class CounterMessages {
    private static final double GBPS_PER_BYTE = Byte.SIZE / 1e9;

    private final View view;
    private final Readings readings;

    CounterMessages(View view) {
        this.view = view;
        this.readings = view.subnet().portCounters();
    }

    PortCounters counters(PortId port) {
        PortCounters.Builder message = PortCounters.newBuilder()
                .setName(view.name() + "/portCounters/" + ResourceName.idOf(port))
                .setPort(view.refs().port(port));
        readings.of(port).ifPresent(reading -> {
            message.setPollTime(Replies.timestamp(reading.time())).setOutdated(reading.isOutdated());
            PortCounter.ALL.stream()
                    .filter(reading::offers)
                    .forEach(counter -> message.putCounters(ExporterNames.of(counter), counter(reading, counter)));
        });
        return message.build();
    }

    private static PortCounters.Counter counter(Reading reading, PortCounter counter) {
        PortCounters.Counter.Builder message = PortCounters.Counter.newBuilder()
                .setTotal(reading.total(counter))
                .setRecent(reading.recentRise(counter))
                .setStuck(reading.isStuck(counter));
        reading.rate(counter).ifPresent(message::setPerSecond);
        return message.build();
    }

    LinkTraffic traffic(Link link) {
        LinkTraffic.Builder message = LinkTraffic.newBuilder().setLink(view.nameOf(link));
        OptionalDouble forth = gbps(link.a(), link.b());
        OptionalDouble back = gbps(link.b(), link.a());
        forth.ifPresent(message::setAToBGbps);
        back.ifPresent(message::setBToAGbps);
        Port port = view.topology().port(link.a()).orElseThrow();
        double capacity = port.width().lanes() * port.speed().dataGbps();
        higher(forth, back).ifPresent(gbps -> message.setUtilization(Math.min(1, gbps / capacity)));
        higher(rate(link.a(), PortCounter.TRANSMIT_WAIT), rate(link.b(), PortCounter.TRANSMIT_WAIT))
                .ifPresent(message::setWaitTicksPerSecond);
        double recentErrors = Stream.of(link.a(), link.b())
                .flatMap(end -> readings.of(end).stream())
                .flatMapToLong(reading -> LinkHealth.LINK_ERRORS.stream().mapToLong(reading::recentRise))
                .asDoubleStream()
                .sum();
        // The cast saturates.
        return message.setRecentErrorCount((int) recentErrors).build();
    }

    UnhealthyLink health(LinkHealth health) {
        UnhealthyLink.Builder message = UnhealthyLink.newBuilder()
                .setLink(view.nameOf(health.link()))
                .setA(view.refs().port(health.link().a()))
                .setB(view.refs().port(health.link().b()));
        health.symptoms()
                .forEach(symptom -> message.addSymptomsBuilder()
                        .setKind(Enums.like(symptom.kind(), UnhealthyLink.Symptom.Kind.class))
                        .setPort(view.refs().port(symptom.port()))
                        .setAmount(symptom.amount())
                        .setDetail(symptom.detail()));
        return message.build();
    }

    /** What one end sends the other receives, so either can tell. */
    private OptionalDouble gbps(PortId from, PortId to) {
        return DoubleStream.concat(
                        rate(from, PortCounter.TRANSMIT_DATA).stream(), rate(to, PortCounter.RECEIVE_DATA).stream())
                .map(bytes -> bytes * GBPS_PER_BYTE)
                .findFirst();
    }

    private OptionalDouble rate(PortId port, PortCounter counter) {
        return readings.of(port).map(reading -> reading.rate(counter)).orElse(OptionalDouble.empty());
    }

    private static OptionalDouble higher(OptionalDouble one, OptionalDouble other) {
        return DoubleStream.concat(one.stream(), other.stream()).max();
    }
}
