package dev.heddle.manager.sweep;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.manager.sweep.discover.Discovery;
import dev.heddle.manager.sweep.discover.DiscoveryScope;
import dev.heddle.manager.sweep.discover.LocalPortException;
import dev.heddle.manager.sweep.discover.TableReader;
import dev.heddle.manager.sweep.smp.SilentAgents;
import dev.heddle.manager.sweep.takeover.GroupReader;
import dev.heddle.model.fabric.Fabric;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the groups of a master that this manager outranks, before this one shows itself. OpenSM hands over as soon as it
 * finds a higher manager, even one that is still discovering, and its SA is silent from then on.
 */
final class HandoverSurvey {
    private static final Logger LOG = System.getLogger(HandoverSurvey.class.getName());

    private HandoverSurvey() {}

    /** It only reads, and costs one or two SMPs where there is no such master. */
    static void run(SweepContext context) {
        try {
            lowerMaster(context).ifPresent(master -> {
                SweepRun run = new SweepRun(context, Fabric.EMPTY, new SilentAgents());
                new Discovery(run.session(), run.mirror(), false).run(DiscoveryScope.EVERYTHING);
                new TableReader(run.session(), run.mirror()).readUncertain();
                new GroupReader(context.transport(), run.mirror(), master, run::isRevoked)
                        .readInto(context.membership());
            });
        } catch (LocalPortException | MalformedMadException | CancellationException e) {
            LOG.log(Level.INFO, "The master's multicast groups were not read: " + e.getMessage());
        }
    }

    private static Optional<Lid> lowerMaster(SweepContext context) {
        LocalPort local = context.transport().port().local();
        return ask(context, local.guid(), Request.get(DirectedPath.LOCAL, PortInfo.TYPE, local.number()), PortInfo.TYPE)
                .filter(own -> local.number() == 0 || own.state() == PortState.ACTIVE)
                .filter(own ->
                        own.masterSmLid().isUnicast() && !own.masterSmLid().equals(own.lid()))
                .map(PortInfo::masterSmLid)
                .filter(master -> ask(context, null, Request.get(master, SmInfo.TYPE, 0), SmInfo.TYPE)
                        .filter(info -> info.get(SmInfo.SM_STATE) == SmState.MASTER.code())
                        .filter(info -> isLower(info, context.election().info()))
                        .isPresent());
    }

    private static boolean isLower(SmInfo master, SmInfo own) {
        return master.priority() != own.priority()
                ? master.priority() < own.priority()
                : master.guid().compareTo(own.guid()) > 0;
    }

    private static <A extends Attribute<A>> Optional<A> ask(
            SweepContext context, @Nullable Guid port, Request get, AttributeType<A> type) {
        for (long key : context.keys().candidates(port)) {
            Outcome outcome = context.transport().exchange(get.withMKey(key).withRetries(1));
            if (outcome instanceof Outcome.Answered) {
                return outcome.attribute(type);
            }
        }
        return Optional.empty();
    }
}
