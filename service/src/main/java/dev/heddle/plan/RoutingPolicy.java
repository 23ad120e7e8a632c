package dev.heddle.plan;

import dev.heddle.ib.mad.PortInfo;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.lid.LidRange;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.plan.routing.engine.auto.AutoEngine;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * How the operator wants the fabric routed. Start from {@link #DEFAULT}.
 *
 * @param engines names, in the order in which to try them; auto follows them in any case
 * @param maxVls if absent, 1 for auto, and for other engines what the ports offer
 * @param allowCreditLoops accept tables whose only fault is a credit loop
 * @param lmc each adapter port has 2^LMC LIDs
 * @param vlLimit the most data VLs that a link is given when it comes up, and so the most that routes can rely on
 */
public record RoutingPolicy(
        List<String> engines,
        EngineOptions options,
        OptionalInt maxVls,
        boolean allowCreditLoops,
        int lmc,
        int vlLimit) {

    public static final RoutingPolicy DEFAULT =
            new RoutingPolicy(List.of(), EngineOptions.NONE, OptionalInt.empty(), false, 0);

    /** @throws IllegalArgumentException for an unknown engine, or a number out of range */
    public RoutingPolicy {
        engines = engines.isEmpty()
                ? List.of(AutoEngine.NAME)
                : engines.stream()
                        .map(EngineCatalogue::canonicalName)
                        .distinct()
                        .toList();
        if (maxVls.orElse(1) < 1 || maxVls.orElse(1) > VlAssignment.MAX) {
            throw new IllegalArgumentException(
                    "max VLs must be from 1 to " + VlAssignment.MAX + ", not " + maxVls.getAsInt());
        }
        if (lmc < 0 || lmc > LidRange.MAX_LMC) {
            throw new IllegalArgumentException("LMC must be from 0 to " + LidRange.MAX_LMC + ", not " + lmc);
        }
    }

    public RoutingPolicy(
            List<String> engines, EngineOptions options, OptionalInt maxVls, boolean allowCreditLoops, int lmc) {
        this(engines, options, maxVls, allowCreditLoops, lmc, PortInfo.MAX_DATA_VLS);
    }

    public RoutingPolicy withVlLimit(int limit) {
        return new RoutingPolicy(engines, options, maxVls, allowCreditLoops, lmc, limit);
    }

    public RoutingPolicy withEngines(List<String> names) {
        return new RoutingPolicy(names, options, maxVls, allowCreditLoops, lmc, vlLimit);
    }

    public RoutingPolicy withOptions(EngineOptions newOptions) {
        return new RoutingPolicy(engines, newOptions, maxVls, allowCreditLoops, lmc, vlLimit);
    }

    public RoutingPolicy withMaxVls(int vls) {
        return new RoutingPolicy(engines, options, OptionalInt.of(vls), allowCreditLoops, lmc, vlLimit);
    }

    public RoutingPolicy withAllowCreditLoops(boolean allow) {
        return new RoutingPolicy(engines, options, maxVls, allow, lmc, vlLimit);
    }

    public RoutingPolicy withLmc(int newLmc) {
        return new RoutingPolicy(engines, options, maxVls, allowCreditLoops, newLmc, vlLimit);
    }

    /** The engines to try in turn. Before auto comes minhop if there are port preferences, since it follows them all. */
    List<String> candidates() {
        List<String> names = new ArrayList<>(engines);
        names.add(AutoEngine.NAME);
        if (!options.preferences().isEmpty()) {
            names.add(names.indexOf(AutoEngine.NAME), MinHopEngine.NAME);
        }
        return names.stream().distinct().toList();
    }

    /** Much traffic never asks the SA for its SL, so auto and its choices use VLs only when told to. */
    int vlsFor(String engine, int offered) {
        boolean askedFor = engines.contains(engine) && !engine.equals(AutoEngine.NAME);
        return Math.min(offered, maxVls.orElse(askedFor ? offered : 1));
    }
}
