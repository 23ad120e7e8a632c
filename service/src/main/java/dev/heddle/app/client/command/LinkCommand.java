package dev.heddle.app.client.command;

import com.google.protobuf.Message;
import dev.heddle.api.v1.CounterServiceGrpc;
import dev.heddle.api.v1.GetLinkRequest;
import dev.heddle.api.v1.GetTrafficHistoryRequest;
import dev.heddle.api.v1.HistoryServiceGrpc;
import dev.heddle.api.v1.InventoryServiceGrpc;
import dev.heddle.api.v1.Link;
import dev.heddle.api.v1.LinkRecord;
import dev.heddle.api.v1.LinkRef;
import dev.heddle.api.v1.ListLinkRecordsRequest;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.TrafficHistory;
import dev.heddle.api.v1.TrafficHistory.Interval;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.app.client.Times;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "link", description = "Show one link: what has gone wrong with it, and its last day of traffic.")
public final class LinkCommand extends ClientCommand {
    private static final int HOUR = 3600;

    @Parameters(
            paramLabel = "LINK",
            description = "Either end, such as leaf03[39], or a host's adapter. It may be down.")
    private String name = "";

    @Option(names = "--intervals", description = "Show the traffic as it is kept, and not by the hour.")
    private boolean intervals;

    @Override
    protected ExitStatus run(Printer out) {
        Optional<Link> link = present();
        String end = link.map(found -> Words.id(found.getName())).orElse(name);
        List<LinkRecord> records = HistoryServiceGrpc.newBlockingStub(manager().channel())
                .listLinkRecords(ListLinkRecordsRequest.newBuilder()
                        .setParent(manager().subnet())
                        .addLinks(end)
                        .build())
                .getLinkRecordsList();
        if (link.isEmpty() && records.size() != 1) {
            throw new CommandFailure(ExitStatus.REFUSED, "'" + name + "' is not one link that Heddle has seen");
        }
        // A port may have had another cable before.
        LinkRecord record = records.stream()
                .filter(one -> link.isEmpty() || isOf(one.getLink(), link.get()))
                .findFirst()
                .orElse(LinkRecord.getDefaultInstance());
        TrafficHistory traffic =
                traffic(link.map(Link::getA).orElse(record.getLink().getA()));
        if (out.wantsJson()) {
            Map<String, Message> parts = new LinkedHashMap<>();
            link.ifPresent(found -> parts.put("link", found));
            parts.put("record", record);
            parts.put("trafficHistory", traffic);
            out.json(parts);
        } else {
            out.line(link.map(LinkCommand::headline).orElseGet(() -> Words.of(record.getLink()) + " is down"));
            printRecord(out, record);
            printTraffic(out, traffic);
        }
        return ExitStatus.OK;
    }

    private Optional<Link> present() {
        Targets fabric = new Targets(manager());
        List<String> places = new ArrayList<>();
        for (String one : Targets.split(List.of(name))) {
            fabric.ifPresent(one).forEach(target -> places.addAll(fabric.places(target)));
        }
        if (places.size() > 1 || places.stream().anyMatch(place -> place.endsWith("-0"))) {
            throw new CommandFailure(ExitStatus.REFUSED, "'" + name + "' has several links; 'heddle links' names them");
        }
        return places.stream()
                .findFirst()
                .flatMap(place -> CommandFailure.unlessNotFound(() -> InventoryServiceGrpc.newBlockingStub(
                                manager().channel())
                        .getLink(GetLinkRequest.newBuilder()
                                .setName(manager().resource("links", place))
                                .build())));
    }

    private TrafficHistory traffic(PortRef end) {
        return CommandFailure.unlessNotFound(() -> CounterServiceGrpc.newBlockingStub(
                                manager().channel())
                        .getTrafficHistory(GetTrafficHistoryRequest.newBuilder()
                                .setName(manager().resource("links", Targets.place(end)) + "/trafficHistory")
                                .build()))
                .orElse(TrafficHistory.getDefaultInstance());
    }

    private static boolean isOf(LinkRef recorded, Link link) {
        return Targets.place(recorded.getA()).equals(Targets.place(link.getA()))
                && Targets.place(recorded.getB()).equals(Targets.place(link.getB()));
    }

    private static String headline(Link link) {
        return Words.link(link.getA(), link.getB()) + " is " + link.getState() + " at " + link.getWidth() + "x "
                + link.getSpeed() + ", " + Words.gbps(link.getRateGbps());
    }

    private static void printRecord(Printer out, LinkRecord record) {
        if (record.getEpisodesCount() == 0) {
            out.line("Nothing has gone wrong with it.");
            return;
        }
        if (record.getDownCount() > 0) {
            out.line("It has gone down " + Counted.of(record.getDownCount(), "time") + ".");
        }
        TextTable table = new TextTable("BEGAN", "LASTED", "PROBLEM", "JOBS", "DETAIL");
        for (LinkRecord.Episode episode : record.getEpisodesList()) {
            table.row(
                    out.times().show(episode.getStartTime()),
                    episode.hasEndTime()
                            ? Times.length(episode.getEndTime().getSeconds()
                                    - episode.getStartTime().getSeconds())
                            : "still",
                    episode.getKind(),
                    Words.some(episode.getJobsList(), episode.getJobsCount(), 4, job -> job),
                    episode.getDetail());
        }
        out.line("");
        table.print(out);
    }

    private void printTraffic(Printer out, TrafficHistory traffic) {
        Map<Long, List<Interval>> rows = new LinkedHashMap<>();
        for (Interval interval : traffic.getIntervalsList()) {
            long start = interval.getStartTime().getSeconds();
            rows.computeIfAbsent(intervals ? start : start / HOUR, key -> new ArrayList<>())
                    .add(interval);
        }
        TextTable table = new TextTable("FROM", "Gb/s OUT", "Gb/s BACK", "WAIT/S OUT", "WAIT/S BACK", "ERRORS");
        for (List<Interval> row : rows.values()) {
            table.row(
                    out.times().show(row.get(0).getStartTime()),
                    mean(row, Interval::hasAToBGbps, Interval::getAToBGbps),
                    mean(row, Interval::hasBToAGbps, Interval::getBToAGbps),
                    mean(row, Interval::hasAWaitTicksPerSecond, Interval::getAWaitTicksPerSecond),
                    mean(row, Interval::hasBWaitTicksPerSecond, Interval::getBWaitTicksPerSecond),
                    row.stream().anyMatch(Interval::hasErrorCount)
                            ? Math.round(row.stream()
                                    .mapToDouble(Interval::getErrorCount)
                                    .sum())
                            : "");
        }
        if (!table.isEmpty()) {
            out.line("");
            table.print(out);
        }
    }

    /** Weighted by time, as the last interval is still short. Empty if nothing was measured. */
    private static String mean(List<Interval> row, Predicate<Interval> measured, ToDoubleFunction<Interval> figure) {
        double sum = 0;
        long seconds = 0;
        for (Interval interval : row) {
            if (measured.test(interval)) {
                long length = Math.max(
                        1,
                        interval.getEndTime().getSeconds()
                                - interval.getStartTime().getSeconds());
                sum += length * figure.applyAsDouble(interval);
                seconds += length;
            }
        }
        return seconds == 0 ? "" : Words.number(sum / seconds);
    }
}
