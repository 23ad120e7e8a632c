package dev.heddle.web.ufm;

import com.google.common.base.Splitter;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sa.SaKey;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.audit.Subject;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.SeenPorts;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.web.rest.ProblemDetails;
import dev.heddle.web.rest.ProblemException;
import dev.heddle.web.rpc.Caller;
import dev.heddle.web.rpc.Errors;
import dev.heddle.web.rpc.Names;
import dev.heddle.web.rpc.PartitionMembers;
import dev.heddle.web.rpc.Ticket;
import dev.heddle.web.rpc.View;
import dev.heddle.web.rpc.Views;
import dev.heddle.web.security.Confinement;
import io.grpc.StatusRuntimeException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.springframework.http.MediaType;
import org.springframework.security.core.Authentication;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The routes. Every success is a 200 with JSON, since ib-kubernetes takes any other status for a failure. */
@RestController
@RequestMapping(
        path = {"/ufmRest", "/ufmRestV3"},
        produces = MediaType.APPLICATION_JSON_VALUE)
final class UfmRoutes {
    /** The first release of UFM that gives the default partition's membership, as these routes do. */
    private static final String RELEASE = "6.19.0-heddle";

    private static final String KEYS_READ = "m-key, sm-key and sa-key were read through UFM's app/smconf";
    private static final Duration KEYS_READ_INTERVAL = Duration.ofHours(1);

    private final Views views;

    UfmRoutes(Views views) {
        this.views = views;
    }

    @GetMapping("/app/ufm_version")
    JsonNode version() {
        return UfmJson.object().put("ufm_release_version", RELEASE);
    }

    /** Gives out the keys, so HttpAccess asks for an operator. */
    @GetMapping("/app/smconf")
    JsonNode smConfiguration(HttpServletRequest request) {
        View view = view();
        SubnetSettings settings = view.subnet().settings();
        if (settings.sweeps().managementKey().value() != 0
                || settings.candidacy().smKey() != Candidacy.DEFAULT.smKey()
                || !settings.saKey().equals(SaKey.DEFAULT)) {
            noteKeysRead(view.subnet().events(), request.getUserPrincipal().getName());
        }
        return UfmJson.smConfiguration(view);
    }

    /** Clients poll the route, and would push the manager's other events out of the history. */
    private synchronized void noteKeysRead(EventLog events, String caller) {
        Event read =
                events.draft(EventType.M_KEYS_EXPORTED, KEYS_READ, Subject.NONE).by(caller, 0);
        Instant since = read.time().minus(KEYS_READ_INTERVAL);
        if (events.newestFirst()
                .takeWhile(event -> event.time().isAfter(since))
                .noneMatch(
                        event -> event.actor().equals(caller) && event.message().equals(KEYS_READ))) {
            events.add(read);
        }
    }

    @GetMapping("/resources/ports")
    JsonNode ports(@RequestParam(name = "sys_type", defaultValue = "") String type) {
        if (!List.of("", "computer", "switch").contains(type.toLowerCase(Locale.ROOT))) {
            throw Errors.invalid("sys_type", "must be Computer or Switch");
        }
        View view = view();
        ArrayNode ports = UfmJson.array();
        Ticket ticket = Ticket.current();
        ticket.startLargeWork(0);
        for (Node node : view.topology().nodes()) {
            ticket.checkpoint();
            boolean computer = node.type() == NodeType.ADAPTER && !node.isAggregationNode();
            if ((computer || node.isSwitch()) && !type.equalsIgnoreCase(computer ? "switch" : "computer")) {
                view.device(node).ports().stream()
                        .filter(port -> port.number() != 0)
                        .forEach(port -> ports.add(UfmJson.port(view, node, port)));
            }
        }
        return ports;
    }

    @GetMapping({"/resources/pkeys", "/resources/pkeys/"})
    JsonNode partitions(
            @RequestParam(name = "guids_data", defaultValue = "false") boolean guids,
            @RequestParam(name = "qos_conf", defaultValue = "false") boolean qos) {
        Collection<Partition> all = policy().partitions().values();
        if (!guids && !qos) {
            ArrayNode keys = UfmJson.array();
            all.forEach(partition -> keys.add(UfmJson.key(partition.key())));
            return keys;
        }
        ObjectNode byKey = UfmJson.object();
        all.forEach(partition -> byKey.set(UfmJson.key(partition.key()), UfmJson.partition(partition, guids, qos)));
        return byKey;
    }

    /** UFM's way to say "not found" is an empty object. */
    @GetMapping("/resources/pkeys/{pkey}")
    JsonNode partition(
            @PathVariable String pkey,
            @RequestParam(name = "guids_data", defaultValue = "false") boolean guids,
            @RequestParam(name = "qos_conf", defaultValue = "false") boolean qos) {
        return policy().find(UfmBody.key(pkey))
                .map(partition -> UfmJson.partition(partition, guids, qos))
                .orElseGet(UfmJson::object);
    }

    @PostMapping("/resources/pkeys/add")
    JsonNode create(HttpServletRequest request) throws IOException {
        UfmBody body = UfmBody.read(request, UfmBody.PARTITION);
        return change(request, partitions -> partitions.create(body.key(), body));
    }

    /** A GUID need not be in the fabric: ib-kubernetes adds a virtual function's before it exists. */
    @PostMapping({"/resources/pkeys", "/resources/pkeys/"})
    JsonNode addGuids(HttpServletRequest request) throws IOException {
        UfmBody body = UfmBody.read(request, UfmBody.MEMBERS);
        PKey key = body.key();
        List<Member> members = membersIn(body);
        return change(request, partitions -> partitions.add(key, members, body));
    }

    @PutMapping({"/resources/pkeys", "/resources/pkeys/"})
    JsonNode setGuids(HttpServletRequest request) throws IOException {
        UfmBody body = UfmBody.read(request, UfmBody.MEMBERS);
        PKey key = body.key();
        List<Member> members = membersIn(body);
        return change(request, partitions -> partitions.set(key, members, body));
    }

    private List<Member> membersIn(UfmBody body) {
        boolean index0 = body.index0();
        PartitionMembers lookup = new PartitionMembers(view());
        return body.memberships().entrySet().stream()
                .map(port -> lookup.labelled(port.getKey(), port.getValue(), index0))
                .toList();
    }

    @PostMapping("/resources/pkeys/hosts")
    JsonNode addHosts(HttpServletRequest request) throws IOException {
        UfmBody body = UfmBody.read(request, UfmBody.with(UfmBody.PARTITION, "membership", "hosts_names"));
        PKey key = body.key();
        Access access = body.access();
        boolean index0 = body.index0();
        View view = view();
        Names names = view.names();
        PartitionMembers lookup = new PartitionMembers(view);
        List<Member> members = body.hosts().stream()
                .flatMap(host -> {
                    List<EndPort> ports = names.portsOfHost("hosts_names", host);
                    if (ports.isEmpty()) {
                        throw Errors.notFound("hosts_names", "no adapter's description begins with '" + host + "'");
                    }
                    return ports.stream();
                })
                .map(port -> lookup.labelled(new PortSelector.Port(port.guid()), access, index0))
                .toList();
        return change(request, partitions -> partitions.add(key, members, body));
    }

    @PutMapping("/resources/pkeys/qos_conf")
    JsonNode setQos(HttpServletRequest request) throws IOException {
        UfmBody body = UfmBody.read(request, UfmBody.QOS);
        return change(request, partitions -> partitions.setQos(body.key(), body));
    }

    @PostMapping("/actions/remove_guids_from_pkey")
    JsonNode removeGuids(HttpServletRequest request) throws IOException {
        UfmBody body = UfmBody.read(request, List.of("pkey", "guids"));
        return remove(request, body.key(), body.ports());
    }

    @DeleteMapping("/resources/pkeys/{pkey}/guids/{guids}")
    JsonNode removeListedGuids(HttpServletRequest request, @PathVariable String pkey, @PathVariable String guids) {
        return remove(
                request,
                UfmBody.key(pkey),
                UfmBody.ports(Splitter.on(',').trimResults().splitToList(guids)));
    }

    /** A job's epilog must also remove a host that has died or been renamed, so the name it was added by counts too. */
    @DeleteMapping("/resources/pkeys/{pkey}/hosts/{hosts}")
    JsonNode removeHosts(HttpServletRequest request, @PathVariable String pkey, @PathVariable String hosts) {
        PKey key = UfmBody.key(pkey);
        SeenPorts seen = view().subnet().partitions().seen();
        ListMultimap<String, String> leaving = Multimaps.index(UfmBody.hosts(hosts), SeenPorts::withoutDomain);
        Predicate<String> leaves = host ->
                leaving.get(SeenPorts.withoutDomain(host)).stream().anyMatch(name -> SeenPorts.isOneHost(name, host));
        return change(
                request,
                partitions ->
                        partitions.remove(key, member -> seen.hostsOf(member).anyMatch(leaves)));
    }

    @DeleteMapping("/resources/pkeys/{pkey}")
    JsonNode delete(HttpServletRequest request, @PathVariable String pkey) {
        return change(request, partitions -> partitions.delete(UfmBody.key(pkey)));
    }

    @ExceptionHandler({StatusRuntimeException.class, RefusedException.class, StoreException.class})
    void refuse(RuntimeException failure, HttpServletResponse response) throws IOException {
        ProblemDetails.asSpelled(Errors.explain(failure)).writeTo(response);
    }

    @ExceptionHandler
    void refuse(ProblemException failure, HttpServletResponse response) throws IOException {
        failure.problem().writeTo(response);
    }

    @ExceptionHandler
    void refuse(MethodArgumentTypeMismatchException failure, HttpServletResponse response) throws IOException {
        refuse(Errors.invalid(failure.getName(), "must be true or false"), response);
    }

    private JsonNode remove(HttpServletRequest request, PKey key, List<PortSelector> ports) {
        Set<PortSelector> leaving = Set.copyOf(ports);
        return change(request, partitions -> partitions.remove(key, member -> leaving.contains(member.ports())));
    }

    private JsonNode change(HttpServletRequest request, Consumer<UfmPartitions> change) {
        Authentication caller = (Authentication) request.getUserPrincipal();
        Caller.known(caller.getName(), Confinement.scopeOf(caller)).run(() -> change.accept(new UfmPartitions(view())));
        return UfmJson.object();
    }

    /** Clients hand out the GUIDs that they do not find here, so a policy that is not yet read must not pass for empty. */
    private PartitionPolicy policy() {
        return view().subnet().partitions().knownPolicy();
    }

    private View view() {
        return views.of(Subnets.FIRST).orElseThrow(Errors::stopping);
    }
}
