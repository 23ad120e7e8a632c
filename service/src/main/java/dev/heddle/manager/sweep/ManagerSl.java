package dev.heddle.manager.sweep;

import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.verify.CarriedSls;
import java.util.Optional;
import java.util.Set;

/**
 * Holds {@code sm-sl} against the SL2VL tables that ports have, which may be another manager's or their own. While any of
 * them discards it, hosts are told SL 0, which the plan's proof covers. It lasts for a term.
 */
final class ManagerSl {
    private int discarded;

    int inForce(int asked) {
        return asked == discarded ? 0 : asked;
    }

    /** Call it once links are Active. It asks for another sweep if hosts have been told the wrong SL. */
    void check(SweepRun run, SubnetPlan plan, int asked) {
        if (asked == 0 || !plan.qos().vls().isSingle()) {
            return;
        }
        int told = inForce(asked);
        // The tables that are unknown here could not be read, which a later sweep mends.
        Optional<PortId> discarding = new CarriedSls(run.mirror().freeze(), true).anyDiscarding(asked);
        discarded = discarding.isPresent() ? asked : 0;
        discarding.ifPresent(port -> run.note(new Problem(
                Problem.Kind.SM_SL_DISCARDED,
                port,
                "its SL2VL table discards SL " + asked
                        + ", so SL 0 is used in place of sm-sl; give it a VL by a qos setting")));
        if (inForce(asked) != told) {
            run.suspect(Set.of(run.mirror().local()));
        }
    }
}
