package dev.heddle.manager.sweep.discover;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MlnxAdaptiveRoutingInfo;
import dev.heddle.ib.mad.MlnxGeneralInfo;
import dev.heddle.ib.mad.MlnxPrivateLftInfo;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Adaptivity;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Asks NVIDIA's switches, with Gets alone, whether they forward by their LFTs. A switch may ignore what it does not know,
 * so silence fails no sweep, and only a few switches of one model are waited for.
 */
public final class AdaptivityReader {
    private static final int PATIENCE = 4;

    private final SmpSession session;
    private final Mirror mirror;
    private final Map<Guid, Adaptivity> found = new HashMap<>();
    private boolean modelAnswers;
    private int timeouts;

    private AdaptivityReader(SmpSession session, Mirror mirror) {
        this.session = session;
        this.mirror = mirror;
    }

    /** Asks the switches that are new, and those whose last answer is doubted. */
    public static void read(SmpSession session, Mirror mirror, Predicate<Adaptivity> doubted) {
        List<FabricNode> switches = mirror.switches();
        switches.stream()
                .filter(sw -> known(sw) == Adaptivity.UNASKED
                        || (known(sw) != Adaptivity.NOT_OFFERED && doubted.test(known(sw))))
                .sorted(Comparator.comparing(sw -> known(sw).isUnanswered()))
                .collect(groupingBy(AdaptivityReader::model, TreeMap::new, toList()))
                .forEach((model, asked) -> new AdaptivityReader(session, mirror)
                        .readModel(
                                asked,
                                switches.stream()
                                        .filter(sw -> model(sw) == model)
                                        .toList()));
    }

    /** One problem for each switch whose LFT may not show its routes. */
    public static List<Problem> problems(Mirror mirror) {
        return mirror.switches().stream()
                .filter(sw -> known(sw).mayBeAdaptive())
                .map(
                        sw -> new Problem(
                                Problem.Kind.ADAPTIVE_ROUTING,
                                new PortId(sw.guid(), 0),
                                known(sw).isAdaptive()
                                        ? "the switch routes adaptively or by private LFTs, so no verdict or drain holds for it;"
                                                + " give NVIDIA's manager a static engine, or restart the switch"
                                        : "the switch has not said whether it routes adaptively, so no verdict or drain holds for it"))
                .toList();
    }

    private void readModel(List<FabricNode> asked, List<FabricNode> all) {
        modelAnswers = all.stream()
                .anyMatch(sw -> known(sw) == Adaptivity.STATIC || known(sw).isAdaptive());
        session.forEach(asked, sw -> {
            if (!MlnxGeneralInfo.isOfferedBy(sw.info())) {
                found.put(sw.guid(), Adaptivity.NOT_OFFERED);
            } else if (timeouts < PATIENCE) {
                askCapabilities(sw);
            }
        });
        boolean ignored = !modelAnswers && ignoresQuestion(asked);
        for (FabricNode sw : asked) {
            Adaptivity was = known(sw);
            Adaptivity answer = found.getOrDefault(sw.guid(), ignored ? Adaptivity.NOT_OFFERED : was.afterSilence());
            if (answer != was && !(answer.isAdaptive() && was.isAdaptive())) {
                // What was read of its tables while it was adaptive may not be what it now uses.
                mirror.updateSwitch(
                        sw.guid(),
                        tables -> tables.withAdaptivity(answer)
                                .withCertainty(tables.certain() && was != Adaptivity.ADAPTIVE));
            }
        }
    }

    /** Tells a model that ignores the question from an outage: NodeInfo is answered between two silences. */
    private boolean ignoresQuestion(List<FabricNode> asked) {
        int before = timeouts;
        List<FabricNode> sample = asked.stream()
                .filter(sw -> !found.containsKey(sw.guid()))
                .limit(PATIENCE)
                .toList();
        session.forEach(
                sample,
                sw -> session.ask(Request.get(pathTo(sw), NodeInfo.TYPE, 0), outcome -> {
                    if (outcome.isOk()) {
                        askCapabilities(sw);
                    }
                }));
        return !modelAnswers && timeouts > before;
    }

    private void askCapabilities(FabricNode sw) {
        ask(sw, MlnxGeneralInfo.TYPE, MlnxGeneralInfo.CAPABILITIES, outcome -> {
            MlnxGeneralInfo offers = outcome.attribute(MlnxGeneralInfo.TYPE).orElse(null);
            if (offers == null) {
                found.put(sw.guid(), Adaptivity.REFUSED);
                return;
            }
            askIf(
                    offers.isSet(MlnxGeneralInfo.HAS_ADAPTIVE_ROUTING),
                    sw,
                    MlnxAdaptiveRoutingInfo.TYPE,
                    MlnxAdaptiveRoutingInfo::isOn,
                    () -> askIf(
                            offers.isSet(MlnxGeneralInfo.HAS_PRIVATE_LFTS),
                            sw,
                            MlnxPrivateLftInfo.TYPE,
                            MlnxPrivateLftInfo::isOn,
                            () -> found.put(sw.guid(), Adaptivity.STATIC)));
        });
    }

    /** A switch that offers a feature and refuses to tell of it stays unanswered. */
    private <A extends Attribute<A>> void askIf(
            boolean offered, FabricNode sw, AttributeType<A> type, Predicate<A> isOn, Runnable otherwise) {
        if (!offered) {
            otherwise.run();
            return;
        }
        ask(
                sw,
                type,
                0,
                outcome -> outcome.attribute(type).ifPresent(state -> {
                    if (isOn.test(state)) {
                        found.put(sw.guid(), Adaptivity.ADAPTIVE);
                    } else {
                        otherwise.run();
                    }
                }));
    }

    private void ask(FabricNode sw, AttributeType<?> type, int modifier, Consumer<Outcome> onAnswer) {
        session.ask(Request.get(pathTo(sw), type, modifier), outcome -> {
            if (outcome instanceof Outcome.Answered answer) {
                boolean busy = answer.status().equals(MadStatus.BUSY);
                modelAnswers |= busy || outcome.isOk();
                if (!busy) {
                    onAnswer.accept(outcome);
                }
            } else {
                timeouts++;
            }
        });
    }

    private DirectedPath pathTo(FabricNode sw) {
        return mirror.pathTo(new PortId(sw.guid(), 0));
    }

    private static Adaptivity known(FabricNode sw) {
        return sw.asSwitch().adaptivity();
    }

    private static long model(FabricNode sw) {
        return (long) sw.info().get(NodeInfo.VENDOR_ID) << Short.SIZE
                | sw.info().get(NodeInfo.DEVICE_ID);
    }
}
