package dev.heddle.app.client.command;

import com.google.common.collect.Iterables;
import dev.heddle.api.v1.CounterServiceGrpc;
import dev.heddle.api.v1.Link;
import dev.heddle.api.v1.LinkTraffic;
import dev.heddle.api.v1.ListLinkTrafficRequest;
import dev.heddle.api.v1.ListLinkTrafficResponse;
import dev.heddle.api.v1.ListLinksRequest;
import dev.heddle.api.v1.ListLinksResponse;
import dev.heddle.api.v1.ListUnhealthyLinksRequest;
import dev.heddle.api.v1.ListUnhealthyLinksResponse;
import dev.heddle.api.v1.UnhealthyLink;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.ClientCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import dev.heddle.util.text.Counted;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "links", description = "List the links, or only the bad or the busy ones.")
public final class LinksCommand extends ClientCommand {
    @Parameters(
            paramLabel = "NODE",
            description = "Only the links of these: names, Slurm lists, or ports such as leaf03[35-37].")
    private List<String> nodes = new ArrayList<>();

    @Option(
            names = "--bad",
            description = "Those that flap, count errors, run slow or are congested, worst first. Status 1 if one"
                    + " needs attention.")
    private boolean bad;

    @Option(names = "--traffic", description = "With what each carries, busiest first.")
    private boolean traffic;

    @Override
    protected ExitStatus run(Printer out) {
        if (bad && traffic) {
            throw CommandFailure.usage("--bad and --traffic exclude each other");
        }
        if (bad) {
            ListUnhealthyLinksResponse links = unhealthy(manager(), nodes);
            out.answer(links, answer -> printBad(out, answer));
            return ExitStatus.troubleIf(links.getUnhealthyLinksList().stream().anyMatch(LinksCommand::needsAttention));
        }
        if (traffic) {
            out.answer(traffic(), answer -> printTraffic(out, answer));
        } else {
            var request = ListLinksRequest.newBuilder().setNode(String.join(",", nodes));
            out.answer(new Targets(manager()).links(request), answer -> printAll(out, answer));
        }
        return ExitStatus.OK;
    }

    static ListUnhealthyLinksResponse unhealthy(ManagerConnection manager, List<String> nodes) {
        var counters = CounterServiceGrpc.newBlockingStub(manager.channel());
        var request = ListUnhealthyLinksRequest.newBuilder()
                .setParent(manager.subnet())
                .addAllNodes(nodes);
        return AllPages.of(
                token -> counters.listUnhealthyLinks(request.setPageToken(token).build()),
                ListUnhealthyLinksResponse::getNextPageToken);
    }

    /** Congestion alone is a busy fabric and no broken one, as for the console. */
    static boolean needsAttention(UnhealthyLink link) {
        return !link.getAcknowledged()
                && !link.getDrained()
                && (link.hasHold()
                        || link.getSymptomsList().stream()
                                .anyMatch(symptom -> symptom.getKind() != UnhealthyLink.Symptom.Kind.CONGESTED
                                        && !symptom.getUsual()));
    }

    /** Whether all that is wrong with it is a rate that most links have. */
    static boolean isUsual(UnhealthyLink link) {
        return !link.hasHold() && link.getSymptomsList().stream().allMatch(UnhealthyLink.Symptom::getUsual);
    }

    /** A line for each such rate. */
    static List<String> usualRates(List<UnhealthyLink> links) {
        Map<String, Long> counts = links.stream()
                .filter(LinksCommand::isUsual)
                .collect(Collectors.groupingBy(LinksCommand::detail, TreeMap::new, Collectors.counting()));
        return counts.entrySet().stream()
                .map(rate -> "each of " + Counted.of(rate.getValue(), "link") + " " + rate.getKey())
                .toList();
    }

    static String problem(UnhealthyLink link) {
        return link.getSymptomsCount() == 0
                ? link.getHold().getCause().toString()
                : link.getSymptomsList().stream()
                        .map(symptom -> symptom.getKind().toString())
                        .distinct()
                        .collect(Collectors.joining(","));
    }

    static String detail(UnhealthyLink link) {
        Stream<String> symptoms = link.getSymptomsList().stream().map(LinksCommand::atItsEnd);
        return Stream.concat(symptoms, link.hasHold() ? Stream.of(link.getHold().getDetail()) : Stream.empty())
                .distinct()
                .collect(Collectors.joining("; "));
    }

    /** Errors and waits are counted at one end, and both ends may have some. */
    private static String atItsEnd(UnhealthyLink.Symptom symptom) {
        boolean ofOneEnd = symptom.getKind() == UnhealthyLink.Symptom.Kind.ERRORS
                || symptom.getKind() == UnhealthyLink.Symptom.Kind.CONGESTED;
        return symptom.getDetail() + (ofOneEnd ? " at " + Words.of(symptom.getPort()) : "");
    }

    static String handling(UnhealthyLink link) {
        return Stream.of(
                        link.getHeld() ? "held" : "",
                        link.getDrained() ? "drained" : "",
                        link.getAcknowledged() ? "acknowledged" : "")
                .filter(word -> !word.isEmpty())
                .collect(Collectors.joining(","));
    }

    private static void printBad(Printer out, ListUnhealthyLinksResponse links) {
        TextTable table = new TextTable("LINK", "PROBLEM", "SINCE", "HANDLED", "DETAIL");
        for (UnhealthyLink link : Iterables.filter(links.getUnhealthyLinksList(), link -> !isUsual(link))) {
            table.row(
                    Words.link(link.getA(), link.getB()),
                    problem(link),
                    link.hasStartTime() ? out.times().show(link.getStartTime()) : "",
                    handling(link),
                    out.times().localise(detail(link)));
        }
        table.printOr(out, "no link that is up is bad; 'heddle missing' lists those that are down");
        out.section("Below what both ends support", usualRates(links.getUnhealthyLinksList()));
    }

    /** The order by traffic changes with each poll, which would spoil page tokens, so the sorting is done here. */
    private ListLinkTrafficResponse traffic() {
        var counters = CounterServiceGrpc.newBlockingStub(manager().channel());
        var request = ListLinkTrafficRequest.newBuilder()
                .setParent(manager().subnet())
                .addAllNodes(nodes);
        ListLinkTrafficResponse all = AllPages.of(
                token -> counters.listLinkTraffic(request.setPageToken(token).build()),
                ListLinkTrafficResponse::getNextPageToken);
        List<LinkTraffic> sorted = new ArrayList<>(all.getLinkTrafficList());
        sorted.sort(Comparator.comparingDouble(LinkTraffic::getUtilization).reversed());
        return all.toBuilder().clearLinkTraffic().addAllLinkTraffic(sorted).build();
    }

    private static void printTraffic(Printer out, ListLinkTrafficResponse links) {
        TextTable table = new TextTable("LINK", "USED", "Gb/s OUT", "Gb/s BACK", "WAIT/S", "ERRORS");
        for (LinkTraffic link : links.getLinkTrafficList()) {
            table.row(
                    Words.link(link.getA(), link.getB()),
                    link.hasUtilization() ? Words.percent(link.getUtilization()) : "",
                    link.hasAToBGbps() ? Words.number(link.getAToBGbps()) : "",
                    link.hasBToAGbps() ? Words.number(link.getBToAGbps()) : "",
                    link.hasWaitTicksPerSecond() ? Math.round(link.getWaitTicksPerSecond()) : "",
                    link.getRecentErrorCount());
        }
        table.printOr(out, "no link fits");
    }

    private static void printAll(Printer out, ListLinksResponse links) {
        TextTable table = new TextTable("LINK", "STATE", "SPEED", "RATE", "MTU", "VLS");
        for (Link link : links.getLinksList()) {
            table.row(
                    Words.link(link.getA(), link.getB()),
                    link.getState(),
                    link.getWidth() + "x " + link.getSpeed(),
                    Words.gbps(link.getRateGbps()),
                    link.getMtu(),
                    link.getVirtualLanes());
        }
        table.printOr(out, "no link fits");
    }
}
