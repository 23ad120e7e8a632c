package dev.heddle.app.client.command;

import dev.heddle.api.v1.InventoryServiceGrpc;
import dev.heddle.api.v1.ListLinksRequest;
import dev.heddle.api.v1.ListLinksResponse;
import dev.heddle.api.v1.ListNodesRequest;
import dev.heddle.api.v1.ListNodesResponse;
import dev.heddle.api.v1.ListPortsRequest;
import dev.heddle.api.v1.ListPortsResponse;
import dev.heddle.api.v1.LookupNodeRequest;
import dev.heddle.api.v1.Node;
import dev.heddle.api.v1.PortRef;
import dev.heddle.app.client.AllPages;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.format.HostNames;
import dev.heddle.ib.Guid;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells switches, links and hosts apart among names, as the API takes each in a field of its own. */
record Targets(ManagerConnection manager) {
    private static final Pattern COMMA_OUTSIDE_BRACKETS = Pattern.compile(",(?![\\d\\s,-]*])");
    private static final Pattern PORT_ID = Pattern.compile("(0[xX]\\p{XDigit}{1,16}|\\p{XDigit}{16})-\\d{1,3}");
    private static final Pattern BOTH_ENDS = Pattern.compile("(.+\\[\\d+]) (?:-|↔) .+\\[\\d+]");
    private static final Pattern NUMBERED = Pattern.compile("(.+)(?:\\[(\\d{1,3})]| port (\\d{1,3}))");
    private static final Pattern RANGES = Pattern.compile("(.+)(\\[[\\d\\s,-]+])");
    private static final Pattern ADDRESS = Pattern.compile("\\d+|0[xX]\\p{XDigit}+|\\p{XDigit}{16}");

    enum Kind {
        SWITCH,
        LINK,
        /** One or more, with all their links. */
        HOSTS
    }

    /** @param name as a request takes it; of a switch, the GUID */
    record Target(Kind kind, String name) {}

    /** The single names and Slurm ranges in arguments that may hold commas. */
    static List<String> split(List<String> arguments) {
        List<String> names = new ArrayList<>();
        for (String argument : arguments) {
            for (String name : COMMA_OUTSIDE_BRACKETS.split(argument, -1)) {
                if (name.isBlank()) {
                    throw CommandFailure.usage("a name cannot be empty");
                }
                names.add(name.strip());
            }
        }
        return names;
    }

    /** Whether it is written as one port or link. It may yet be a Slurm list of one, as {@code spine[1]} is. */
    static boolean looksLikePort(String name) {
        return PORT_ID.matcher(name).matches() || NUMBERED.matcher(name).matches();
    }

    /** Each port, if the last brackets hold port numbers, as in {@code leaf01[1-4]}. None if they cannot. */
    static List<String> asPorts(String name) {
        Matcher ranges = RANGES.matcher(name);
        return ranges.matches()
                ? asSlurmList(ranges.group(2)).stream()
                        .map(port -> ranges.group(1) + "[" + Integer.parseInt(port) + "]")
                        .toList()
                : List.of();
    }

    /** Each name, if this is a Slurm list. None if it cannot be. */
    static List<String> asSlurmList(String name) {
        try {
            return HostNames.expand(name);
        } catch (IllegalArgumentException noList) {
            return List.of();
        }
    }

    /**
     * What one of {@link #split}'s names stands for. A filter of nodes reads {@code leaf01[1-4]} as {@code leaf01}, so
     * brackets hold port numbers if the name finds the same nodes without them.
     */
    List<Target> of(String name) {
        if (PORT_ID.matcher(name).matches() || BOTH_ENDS.matcher(name).matches() || name.matches(".+ port \\d+")) {
            return List.of(new Target(Kind.LINK, name));
        }
        List<Node> nodes = nodes(name);
        Matcher ranges = RANGES.matcher(name);
        if (ranges.matches() && guids(nodesIfAny(ranges.group(1))).containsAll(guids(nodes))) {
            return asPorts(name).stream()
                    .map(port -> new Target(Kind.LINK, port))
                    .toList();
        }
        if (nodes.stream().noneMatch(Targets::isSwitch)) {
            return List.of(new Target(ADDRESS.matcher(name).matches() ? Kind.LINK : Kind.HOSTS, name));
        }
        return nodes.stream()
                .map(node -> new Target(isSwitch(node) ? Kind.SWITCH : Kind.HOSTS, node.getGuid()))
                .toList();
    }

    /** As {@link #of}, but nothing for a name that is not in the fabric. */
    List<Target> ifPresent(String name) {
        return CommandFailure.unlessNotFound(() -> of(name)).orElse(List.of());
    }

    /** The {@code GUID-PORT} of what a target is: a switch's port 0, a link's named end, or each end of hosts' links. */
    List<String> places(Target target) {
        if (target.kind() == Kind.SWITCH) {
            return List.of(target.name() + "-0");
        }
        Matcher ends = BOTH_ENDS.matcher(target.name());
        String end = ends.matches() ? ends.group(1) : target.name();
        Matcher numbered = NUMBERED.matcher(end);
        if (PORT_ID.matcher(end).matches()) {
            int dash = end.indexOf('-');
            return List.of(Guid.parse(end.substring(0, dash)) + end.substring(dash));
        }
        if (target.kind() == Kind.LINK && numbered.matches()) {
            String port = Objects.requireNonNullElse(numbered.group(2), numbered.group(3));
            return List.of(node(end).getGuid() + "-" + Integer.parseInt(port));
        }
        return nodes(end).stream()
                .flatMap(node -> node.getEndPortsList().stream())
                .map(Targets::place)
                .toList();
    }

    static String place(PortRef port) {
        return port.getNodeGuid() + "-" + port.getPort();
    }

    /** The resource name of the one switch of this name. */
    String oneSwitch(String name) {
        Node node = node(name);
        if (!isSwitch(node)) {
            throw new CommandFailure(ExitStatus.REFUSED, "'" + name + "' is not a switch");
        }
        return manager.resource("switches", node.getGuid());
    }

    ListLinksResponse links(ListLinksRequest.Builder request) {
        request.setParent(manager.subnet());
        return AllPages.of(
                token -> inventory().listLinks(request.setPageToken(token).build()),
                ListLinksResponse::getNextPageToken);
    }

    ListNodesResponse nodes(ListNodesRequest.Builder request) {
        request.setParent(manager.subnet());
        return AllPages.of(
                token -> inventory().listNodes(request.setPageToken(token).build()),
                ListNodesResponse::getNextPageToken);
    }

    ListPortsResponse ports(ListPortsRequest.Builder request) {
        request.setParent(manager.subnet());
        return AllPages.of(
                token -> inventory().listPorts(request.setPageToken(token).build()),
                ListPortsResponse::getNextPageToken);
    }

    List<Node> nodes(String name) {
        return nodes(ListNodesRequest.newBuilder().addNodes(name)).getNodesList();
    }

    private List<Node> nodesIfAny(String name) {
        return CommandFailure.unlessNotFound(() -> nodes(name)).orElse(List.of());
    }

    private Node node(String name) {
        return inventory()
                .lookupNode(LookupNodeRequest.newBuilder()
                        .setParent(manager.subnet())
                        .setQ(name)
                        .build());
    }

    private static Set<String> guids(List<Node> nodes) {
        return nodes.stream().map(Node::getGuid).collect(Collectors.toSet());
    }

    private static boolean isSwitch(Node node) {
        return node.getType() == Node.Type.SWITCH;
    }

    private InventoryServiceGrpc.InventoryServiceBlockingStub inventory() {
        return InventoryServiceGrpc.newBlockingStub(manager.channel());
    }
}
