package dev.heddle.manager.diagnosis;

import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.model.topology.Link;

/** What an operator can do about a fault. */
final class Advice {
    private static final String MEND_CABLE = "reseat or clean the cable, and replace it if that does not help";

    private Advice() {}

    static String on(Rating rating, Evidence evidence) {
        Fault fault = rating.fault();
        if (fault.isOver()) {
            return switch (fault.kind()) {
                case MISSING_SWITCH, MISSING_HOST -> "It is back. If nobody restarted it, read its log.";
                case CONGESTED -> "It is over. The link's traffic history shows what it carried.";
                default -> "It is over. If it comes again, " + MEND_CABLE + ".";
            };
        }
        return switch (fault.kind()) {
            case MISSING_SWITCH ->
                fault.handling().drained()
                        ? "It is under a drain. End the drain when the switch is back."
                        : "Check the switch's power and its uplinks. If it is gone for good, forget it.";
            case MISSING_HOST -> "Check the host's power, driver and cables, and keep jobs off it until it is back.";
            case NO_ROUTE -> "Read the routing verdict and the subnet's problems, and ask for a heavy sweep.";
            case MISSING_LINK -> "Check that neither port is disabled. Then " + MEND_CABLE + ".";
            case FLAPPING, ERRORS ->
                fault.isNegligible() ? "So few errors do no harm. Watch whether they rise." : repair(rating, evidence);
            case SLOW ->
                fault.isNegligible()
                        ? "Nothing, if the cables or the ports' settings are meant to give this rate."
                        : repair(rating, evidence)
                                + " A reset of its port may be enough to make it train at full rate.";
            case HELD -> "Routes return by themselves once it behaves. If it is held again, " + MEND_CABLE + ".";
            case CONGESTED ->
                fault.links().stream().allMatch(evidence::isBetweenSwitches)
                        ? "Mend slow links first, as congestion spreads back from them. Then declare the jobs that"
                                + " share it, so that they get routes of their own."
                        : "Look at the host: many senders at once, or a slow PCIe slot, make a port wait.";
            case SHARED ->
                fault.links().stream().allMatch(evidence::isBetweenSwitches)
                        ? "Optimize the jobs' routes. If that gains nothing, the jobs need more links between their"
                                + " switches, or hosts that are closer together."
                        : "Give each job hosts of its own, as no route avoids a host's link. If one of the jobs has"
                                + " ended, delete it.";
            case DRAINED -> "End the drain when the work is done.";
        };
    }

    private static String repair(Rating rating, Evidence evidence) {
        Fault fault = rating.fault();
        Link link = fault.links().get(0);
        if (!evidence.isBetweenSwitches(link)) {
            return "Take the host out of the scheduler, as no route avoids its own link. Then " + MEND_CABLE + ".";
        }
        if (fault.handling().drained()) {
            return "It is drained, so " + MEND_CABLE + ". Then end the drain.";
        }
        String place = evidence.whole().labels().of(link.a());
        return (fault.handling().held()
                        ? "Heddle routes around it for now. Drain " + place + " to keep it so"
                        : rating.exposure() == Exposure.ROUTED
                                ? "Drain " + place + " to move the traffic off it"
                                : "Drain " + place + ", so that no traffic returns to it")
                + ". Then " + MEND_CABLE + ".";
    }
}
