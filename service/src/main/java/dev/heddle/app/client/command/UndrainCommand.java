package dev.heddle.app.client.command;

import com.google.protobuf.Empty;
import dev.heddle.api.v1.DeleteDrainRequest;
import dev.heddle.api.v1.Drain;
import dev.heddle.api.v1.GetDrainRequest;
import dev.heddle.api.v1.LinkRef;
import dev.heddle.api.v1.MaintenanceServiceGrpc;
import dev.heddle.api.v1.PortRef;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.CommandFailure;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.ManagerConnection;
import dev.heddle.app.client.Printer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "undrain", description = "Give drained links or switches their traffic back.")
public final class UndrainCommand extends ChangeCommand {
    @Parameters(arity = "1..*", paramLabel = "TARGET", description = "As for 'heddle drain'. It may be down.")
    private List<String> targets = new ArrayList<>();

    @Override
    protected ExitStatus run(Printer out) {
        List<Drain> all = DrainsCommand.list(manager()).getDrainsList();
        Set<Drain> ending = new LinkedHashSet<>();
        Targets.split(targets).forEach(name -> ending.addAll(find(name, all)));
        for (Drain drain : ending) {
            out.answer(
                    delete(manager(), drain, dryRun()),
                    none -> out.line(did("Ended", "end") + " the drain of " + DrainsCommand.subject(drain)));
            out.flush();
        }
        return ExitStatus.OK;
    }

    static Empty delete(ManagerConnection manager, Drain drain, boolean validateOnly) {
        return MaintenanceServiceGrpc.newBlockingStub(manager.channel())
                .deleteDrain(DeleteDrainRequest.newBuilder()
                        .setName(drain.getName())
                        .setEtag(drain.getEtag())
                        .setValidateOnly(validateOnly)
                        .build());
    }

    private List<Drain> find(String name, List<Drain> all) {
        List<Drain> found = asListed(name, all);
        if (found.isEmpty()) {
            found = inFabric(name, all);
        }
        if (found.isEmpty()) {
            found = Targets.looksLikePort(name) ? ofLinkThatIsDown(name) : ofSlurmList(name, all);
        }
        if (found.isEmpty()) {
            throw new CommandFailure(
                    ExitStatus.REFUSED, "'" + name + "' is not drained; 'heddle drains' lists what is");
        }
        return found;
    }

    /** By what {@code heddle drains} prints, which works for what has left the fabric too. */
    private static List<Drain> asListed(String name, List<Drain> all) {
        return all.stream()
                .filter(drain -> names(drain).anyMatch(name::equalsIgnoreCase))
                .toList();
    }

    private List<Drain> inFabric(String name, List<Drain> all) {
        Targets fabric = new Targets(manager());
        Set<String> places = new HashSet<>();
        List<Targets.Target> present = fabric.ifPresent(name);
        present.forEach(target -> places.addAll(fabric.places(target)));
        Stream<Drain> placed =
                all.stream().filter(drain -> ends(drain).map(Targets::place).anyMatch(places::contains));
        List<String> ports = Targets.asPorts(name);
        boolean mayBePorts =
                ports.size() > 1 && present.stream().allMatch(target -> target.kind() == Targets.Kind.LINK);
        return Stream.concat(
                        placed,
                        mayBePorts ? ports.stream().flatMap(port -> ofPort(port, all).stream()) : Stream.empty())
                .collect(Collectors.toMap(Drain::getName, drain -> drain, (first, again) -> first, LinkedHashMap::new))
                .values()
                .stream()
                .toList();
    }

    private List<Drain> ofPort(String port, List<Drain> all) {
        List<Drain> listed = asListed(port, all);
        return listed.isEmpty() ? ofLinkThatIsDown(port) : listed;
    }

    /** Such a drain shows one end, and only the manager remembers the other. A resource name can hold no slash. */
    private List<Drain> ofLinkThatIsDown(String end) {
        if (end.contains("/")) {
            return List.of();
        }
        GetDrainRequest request = GetDrainRequest.newBuilder()
                .setName(manager().resource("drains", end))
                .build();
        return CommandFailure.unlessNotFound(
                        () -> MaintenanceServiceGrpc.newBlockingStub(manager().channel())
                                .getDrain(request))
                .filter(Drain::hasLink)
                .stream()
                .toList();
    }

    /** For switches of which some are down. Unless all of them are drained, the list may have meant something else. */
    private static List<Drain> ofSlurmList(String list, List<Drain> all) {
        List<List<Drain>> each = Targets.asSlurmList(list).stream()
                .map(name -> asListed(name, all))
                .toList();
        return each.contains(List.<Drain>of())
                ? List.of()
                : each.stream().flatMap(List::stream).toList();
    }

    private static Stream<String> names(Drain drain) {
        return Stream.concat(
                Stream.of(DrainsCommand.subject(drain), Words.id(drain.getName()), drain.getSwitch()),
                ends(drain).map(Words::of));
    }

    /** A switch's drain is not found by one of its links, which would end far more than was named. */
    private static Stream<PortRef> ends(Drain drain) {
        Stream<LinkRef> links = drain.hasLink() ? DrainsCommand.links(drain).stream() : Stream.empty();
        return Stream.concat(Stream.of(drain.getPort()), links.flatMap(link -> Stream.of(link.getA(), link.getB())));
    }
}
