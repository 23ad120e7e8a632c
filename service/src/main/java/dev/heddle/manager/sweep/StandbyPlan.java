package dev.heddle.manager.sweep;

import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.TakeoverState;
import dev.heddle.manager.sweep.takeover.KeptPortSettings;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.plan.BadLinks;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.plan.UnroutableException;
import dev.heddle.plan.keys.KeyHistory;
import dev.heddle.policy.job.Job;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A standby's plan and proof of the routes that it has surveyed, made in idle time. A new master that has one repairs it as its
 * predecessor would have, and need not route the whole fabric to adopt the tables.
 */
final class StandbyPlan {
    private static final Logger LOG = System.getLogger(StandbyPlan.class.getName());

    private final SweepContext context;
    private final AtomicBoolean working = new AtomicBoolean();
    private final AtomicReference<@Nullable SubnetPlan> prepared = new AtomicReference<>();

    StandbyPlan(SweepContext context) {
        this.context = context;
    }

    /** It plans nothing while the routes and the policy stay as they were. Call it on the sweep's thread. */
    void follow(Snapshot survey) {
        SubnetPolicy policy = policy(survey.fabric());
        long term = context.election().term().number();
        if (survey.assessment().verdict() == null || !working.compareAndSet(false, true)) {
            return;
        }
        context.idleTime().execute(() -> {
            try {
                SubnetPlan last = prepared.get();
                if (last == null || !fits(last, policy) || !holdsTablesOf(last, survey.fabric())) {
                    prepared.set(null);
                    prepare(survey, policy, term);
                }
            } catch (UnroutableException | CancellationException e) {
                LOG.log(Level.DEBUG, "No plan is kept for a takeover", e);
            } catch (RuntimeException | VirtualMachineError e) {
                LOG.log(Level.ERROR, "Planning for a takeover met a defect in Heddle", e);
            } finally {
                working.set(false);
            }
        });
    }

    private void prepare(Snapshot survey, SubnetPolicy policy, long term) {
        SubnetPlan plan = SubnetPlanner.unobserved().plan(survey.fabric(), survey.topology(), policy, null);
        if (holdsTablesOf(plan, survey.fabric())) {
            plan.forwarding().routes().memory().prepareForRepair();
            prepared.set(context.election().term().number() == term ? plan : null);
        }
    }

    /** Gives the plan up, and returns it if it is that of these very tables. */
    Optional<SubnetPlan> takeFor(Fabric surveyed) {
        return Optional.ofNullable(prepared.getAndSet(null)).filter(plan -> holdsTablesOf(plan, surveyed));
    }

    /** Whether a plan has adopted the tables as a first plan under this policy would. Any other change is one to repair. */
    static boolean fits(SubnetPlan plan, SubnetPolicy policy) {
        SubnetPolicy.Routes was = plan.policy().routes();
        List<Job> before = plan.policy().jobs().running();
        List<Job> now = policy.jobs().running();
        return was.policy().equals(policy.routes().policy())
                && was.notes().equals(policy.routes().notes())
                && before != null
                && now != null
                && Job.areSame(before, now);
    }

    private static boolean holdsTablesOf(SubnetPlan plan, Fabric fabric) {
        return fabric.nodes().values().stream()
                .filter(FabricNode::isSwitch)
                .allMatch(sw -> sw.asSwitch().lft().equals(plan.forwarding().lft(sw.guid())));
    }

    /** Only routes are carried over, so keys and groups are left out. */
    private SubnetPolicy policy(Fabric fabric) {
        SweepSettings settings = context.settings();
        TakeoverState takeover = context.stored().takeover();
        RoutingPolicy routing = new KeptPortSettings(
                        new Mirror(fabric), settings.routing().lmc())
                .inForce(
                        settings.routing(),
                        takeover.ownedSettings(),
                        settings.ports().maxVls());
        return new SubnetPolicy(
                new SubnetPolicy.Routes(
                        routing, settings.rootMeasure(), takeover.routeNotes(), false, TermPolicy.qosRules(context)),
                new SubnetPolicy.EndPorts(
                        takeover.lids(),
                        null,
                        Set.of(),
                        KeyHistory.NONE,
                        settings.ports().timers().subnetTimeout()),
                new SubnetPolicy.Links(context.stored().drains().all(), Set.of(), BadLinks.NONE, null),
                new SubnetPolicy.Jobs(context.stored().jobs().running(), false),
                List.of(),
                settings.qos());
    }
}
