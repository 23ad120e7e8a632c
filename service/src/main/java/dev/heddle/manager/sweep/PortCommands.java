package dev.heddle.manager.sweep;

import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.sweep.program.PortSettings;
import dev.heddle.manager.sweep.schedule.PortCommand;
import dev.heddle.manager.sweep.smp.PortInfos;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Carries out operators' orders to switch ports, one after another, ahead of the discovery that finds their effect. */
final class PortCommands {
    private static final int MAX_ATTEMPTS = 4;

    private PortCommands() {}

    static void carryOut(SweepRun run, List<PortCommand> commands) {
        for (PortCommand command : commands) {
            PortId port = command.port();
            if (run.mayWrite()
                    && run.mirror().isSwitch(port.node())
                    && run.mirror().findPort(port).isPresent()) {
                send(run, command).ifPresent(cause -> run.note(failure(port, cause)));
            } else {
                run.note(failure(port, "this manager is not master, or the switch is gone"));
            }
        }
    }

    /** Returns why the port did not take the order. */
    static Optional<String> send(SweepRun run, PortCommand command) {
        Mirror mirror = run.mirror();
        PortId port = command.port();
        PortInfo unchanged = PortSettings.unchanged(mirror.port(port));
        PortInfo info =
                switch (command.action()) {
                    case DISABLE -> unchanged.with(PortInfo.PHYSICAL_STATE, PhysicalState.DISABLED.code());
                    case ENABLE -> unchanged.with(PortInfo.PHYSICAL_STATE, PhysicalState.POLLING.code());
                    case RESET -> unchanged.with(PortInfo.PORT_STATE, PortState.DOWN.code());
                };
        if (command.action() == PortCommand.Action.ENABLE && mirror.port(port).isUp()) {
            return Optional.empty();
        }
        // The answer would have to come back over the link that goes down, if the route led in by it.
        Mirror detour = new Mirror(mirror.freeze());
        detour.unlink(port);
        detour.dropUnreachable();
        boolean hasDetour = detour.findPort(port).isPresent();
        DirectedPath path = (hasDetour ? detour : mirror).pathTo(port);
        Request request = Request.set(path, info, PortInfos.modifier(mirror, port));
        List<String> causes = new ArrayList<>();
        run.session()
                .forEach(
                        List.of(request),
                        set -> attempt(run, port, path, set, hasDetour ? MAX_ATTEMPTS : 0, causes::add));
        return causes.stream().findFirst();
    }

    /**
     * An order goes out before discovery, by a route that may be seconds old. A cable that has been moved since would
     * take it to another switch, so each attempt confirms the route first.
     *
     * @param attempts 0 for a single one, whose answer is not expected
     */
    private static void attempt(
            SweepRun run, PortId port, DirectedPath path, Request set, int attempts, Consumer<String> onFailure) {
        run.session().setConfirmed(port.node(), path, set, outcome -> {
            if (outcome.equals(SmpSession.SKIPPED)) {
                onFailure.accept("the route to its switch is broken, or leads elsewhere");
            } else if (outcome instanceof Outcome.TimedOut && attempts > 1) {
                attempt(run, port, path, set, attempts - 1, onFailure);
            } else if (!outcome.isOk() && (attempts > 0 || outcome instanceof Outcome.Answered)) {
                onFailure.accept(outcome.toString());
            }
        });
    }

    private static Problem failure(PortId port, String cause) {
        return new Problem(Problem.Kind.REQUEST_FAILED, port, "the port did not take the operator's order: " + cause);
    }
}
