package dev.heddle.app.client.command;

import dev.heddle.api.v1.CreateDrainRequest;
import dev.heddle.api.v1.CutOff;
import dev.heddle.api.v1.Drain;
import dev.heddle.api.v1.MaintenanceServiceGrpc;
import dev.heddle.api.v1.NodeRef;
import dev.heddle.app.client.ChangeCommand;
import dev.heddle.app.client.ExitStatus;
import dev.heddle.app.client.Printer;
import dev.heddle.app.client.TextTable;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drain",
        description =
                "Move all traffic off links or switches. Status 0 means that they are DRAINED and work can begin.")
public final class DrainCommand extends ChangeCommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "TARGET",
            description = "A switch, a Slurm list of switches, a link such as leaf03[39], or a host for its links.")
    private List<String> targets = new ArrayList<>();

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why, for whoever finds the drain.")
    private String reason = "";

    @Option(names = "--force", description = "Drain even if hosts are cut off.")
    private boolean force;

    @Override
    protected ExitStatus run(Printer out) {
        Set<Drain> wanted = new LinkedHashSet<>();
        Targets.split(targets).forEach(name -> wanted.addAll(resolve(name)));
        if (wanted.size() > 1 && !dryRun()) {
            wanted.forEach(drain -> create(drain, true));
        }
        List<Drain> made = new ArrayList<>();
        try {
            wanted.forEach(drain -> made.add(create(drain, dryRun())));
        } catch (StatusRuntimeException error) {
            if (!dryRun()) {
                takeBack(out, made, error);
            }
            throw error;
        }
        for (Drain drain : made) {
            out.answer(drain, answer -> print(out, answer));
        }
        return ExitStatus.troubleIf(
                !dryRun() && made.stream().anyMatch(drain -> drain.getState() != Drain.State.DRAINED));
    }

    private List<Drain> resolve(String name) {
        Drain.Builder drain = Drain.newBuilder().setReason(reason).setForce(force);
        Targets fabric = new Targets(manager());
        List<Drain> drains = new ArrayList<>();
        for (Targets.Target target : fabric.of(name)) {
            switch (target.kind()) {
                case SWITCH -> drains.add(drain.setSwitch(target.name()).build());
                case LINK -> drains.add(drain.setLink(target.name()).build());
                case HOSTS ->
                    fabric.places(target)
                            .forEach(port -> drains.add(drain.setLink(port).build()));
            }
        }
        return drains;
    }

    private Drain create(Drain drain, boolean validateOnly) {
        return MaintenanceServiceGrpc.newBlockingStub(manager().channel())
                .createDrain(CreateDrainRequest.newBuilder()
                        .setParent(manager().subnet())
                        .setDrain(drain)
                        .setValidateOnly(validateOnly)
                        .build());
    }

    /** Drains that pass one by one may cut off a host together, and a refusal must leave nothing changed. */
    private void takeBack(Printer out, List<Drain> made, StatusRuntimeException cause) {
        boolean refused = explain(cause).status() == ExitStatus.REFUSED;
        for (Drain drain : made) {
            if (refused) {
                UndrainCommand.delete(manager(), drain, false);
            } else {
                out.note("the drain of " + DrainsCommand.subject(drain) + " was made, and stays");
            }
        }
    }

    private void print(Printer out, Drain drain) {
        String state =
                switch (drain.getState()) {
                    case DRAINED -> "DRAINED: work can begin";
                    case DRAINING -> "DRAINING: some tables still use it; 'heddle drains' shows when none does";
                    default -> drain.getState().toString();
                };
        out.line(
                dryRun()
                        ? "Would drain " + DrainsCommand.subject(drain)
                        : DrainsCommand.subject(drain) + " is " + state);
        String cutOff = Words.of(withoutItself(drain));
        // A drained switch is still reached over one link, which carries nothing of any host.
        boolean asExpected = drain.hasSwitch() && cutOff.isEmpty() && drain.getState() != Drain.State.NEEDED;
        new TextTable()
                .field("Still in use", asExpected ? "" : Words.all(drain.getKeptLinksList(), Words::of))
                .field("Cuts off", cutOff)
                .print(out, "  ");
    }

    /** That a switch loses the fabric when it is switched off goes without saying. */
    private static CutOff withoutItself(Drain drain) {
        CutOff cut = drain.getCutOff();
        List<NodeRef> others = cut.getSwitchesList().stream()
                .filter(sw -> !sw.getGuid().equals(drain.getSwitch()))
                .toList();
        return cut.toBuilder()
                .clearSwitches()
                .addAllSwitches(others)
                .setSwitchCount(cut.getSwitchCount() - cut.getSwitchesCount() + others.size())
                .build();
    }
}
