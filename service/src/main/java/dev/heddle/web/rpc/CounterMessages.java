package dev.heddle.web.rpc;

import dev.heddle.api.v1.LinkTraffic;
import dev.heddle.api.v1.PortCounters;
import dev.heddle.api.v1.TrafficHistory;
import dev.heddle.api.v1.UnhealthyLink;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.counters.ExporterNames;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.counters.LinkRates;
import dev.heddle.manager.counters.Reading;
import dev.heddle.manager.counters.Readings;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Readings and symptoms as messages of the contract. */
final class CounterMessages {
    /** A link as of one moment. */
    record LinkFigures(Link link, LinkRates rates, OptionalDouble utilization, int recentErrors) {}

    private final View view;
    private final Readings readings;

    CounterMessages(View view) {
        this.view = view;
        this.readings = view.subnet().links().counters();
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

    LinkFigures figures(Link link) {
        LinkRates rates = LinkRates.of(link, readings);
        double capacity = view.topology().port(link.a()).orElseThrow().dataGbps();
        double recentErrors = Stream.of(link.a(), link.b())
                .flatMap(end -> readings.of(end).stream())
                .flatMapToLong(reading -> LinkHealth.LINK_ERRORS.stream().mapToLong(reading::recentRise))
                .asDoubleStream()
                .sum();
        OptionalDouble utilization =
                rates.gbps().stream().map(gbps -> Math.min(1, gbps / capacity)).findAny();
        // The cast saturates.
        return new LinkFigures(link, rates, utilization, (int) recentErrors);
    }

    LinkTraffic traffic(LinkFigures figures) {
        LinkTraffic.Builder message = LinkTraffic.newBuilder()
                .setLink(view.nameOf(figures.link()))
                .setA(view.refs().port(figures.link().a()))
                .setB(view.refs().port(figures.link().b()))
                .setRecentErrorCount(figures.recentErrors());
        figures.rates().aToBGbps().ifPresent(message::setAToBGbps);
        figures.rates().bToAGbps().ifPresent(message::setBToAGbps);
        figures.rates().waitTicks().ifPresent(message::setWaitTicksPerSecond);
        figures.utilization().ifPresent(message::setUtilization);
        return message.build();
    }

    TrafficHistory history(Link link) {
        TrafficHistory.Builder message = TrafficHistory.newBuilder()
                .setName(view.nameOf(link) + "/trafficHistory")
                .setA(view.refs().port(link.a()))
                .setB(view.refs().port(link.b()));
        view.subnet().links().traffic().of(link).forEach(interval -> {
            TrafficHistory.Interval.Builder figures = message.addIntervalsBuilder()
                    .setStartTime(Replies.timestamp(interval.start()))
                    .setEndTime(Replies.timestamp(interval.end()));
            interval.rates().aToBGbps().ifPresent(figures::setAToBGbps);
            interval.rates().bToAGbps().ifPresent(figures::setBToAGbps);
            interval.rates().aWait().ifPresent(figures::setAWaitTicksPerSecond);
            interval.rates().bWait().ifPresent(figures::setBWaitTicksPerSecond);
            interval.errors().ifPresent(figures::setErrorCount);
        });
        return message.build();
    }

    UnhealthyLink health(LinkHealth health) {
        Link link = health.link();
        UnhealthyLink.Builder message = UnhealthyLink.newBuilder()
                .setLink(view.nameOf(link))
                .setA(view.refs().port(link.a()))
                .setB(view.refs().port(link.b()));
        health.symptoms().forEach(symptom -> message.addSymptoms(symptom(symptom)));
        health.start().map(Replies::timestamp).ifPresent(message::setStartTime);
        Optional.ofNullable(health.hold())
                .ifPresent(hold -> message.setHeld(hold.isHeld()).setHold(hold(hold, view.refs())));
        view.subnet().drains().covering(link).ifPresent(drain -> {
            message.setDrained(true);
            drain.knownCreateTime().map(Replies::timestamp).ifPresent(message::setDrainTime);
        });
        view.subnet()
                .acknowledgements()
                .covering(link)
                .ifPresent(known ->
                        message.setAcknowledged(true).setAcknowledgeTime(Replies.timestamp(known.createTime())));
        return message.build();
    }

    private UnhealthyLink.Symptom symptom(Symptom symptom) {
        UnhealthyLink.Symptom.Builder message = UnhealthyLink.Symptom.newBuilder()
                .setKind(Enums.like(symptom.kind(), UnhealthyLink.Symptom.Kind.class))
                .setPort(view.refs().port(symptom.port()))
                .setAmount(symptom.amount())
                .setDetail(symptom.detail())
                .setUsual(symptom.usual());
        Optional.ofNullable(symptom.start()).map(Replies::timestamp).ifPresent(message::setStartTime);
        return message.build();
    }

    static dev.heddle.api.v1.LinkHold hold(LinkHold hold, Refs refs) {
        var message = dev.heddle.api.v1.LinkHold.newBuilder()
                .setA(refs.port(hold.link().a()))
                .setB(refs.port(hold.link().b()))
                .setCause(Enums.like(hold.cause(), dev.heddle.api.v1.LinkHold.Cause.class))
                .setState(Enums.like(hold.state(), dev.heddle.api.v1.LinkHold.State.class))
                .setDetail(hold.detail())
                .setStartTime(Replies.timestamp(hold.start()));
        Optional.ofNullable(hold.release()).map(Replies::timestamp).ifPresent(message::setReleaseTime);
        return message.build();
    }
}
