package dev.heddle.app.client.command;

import com.google.protobuf.Empty;
import dev.heddle.api.v1.DeleteDrainRequest;
import dev.heddle.api.v1.Drain;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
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

    /** What the list of drains prints is matched first, as that works for what has left the fabric too. */
    private List<Drain> find(String name, List<Drain> all) {
        List<Drain> found = all.stream()
                .filter(drain -> names(drain).anyMatch(name::equalsIgnoreCase))
                .toList();
        if (found.isEmpty()) {
            Targets fabric = new Targets(manager());
            Set<String> places = new HashSet<>();
            fabric.ifPresent(name).forEach(target -> places.addAll(fabric.places(target)));
            found = all.stream().filter(drain -> ends(drain).map(Targets::place).anyMatch(places::contains)).toList();
        }
        if (found.isEmpty()) {
            throw new CommandFailure(ExitStatus.REFUSED, "'" + name + "' is not drained; 'heddle drains' lists what is");
        }
        return found;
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
