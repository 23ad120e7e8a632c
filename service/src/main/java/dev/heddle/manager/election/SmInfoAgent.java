package dev.heddle.manager.election;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.mkey.HeldKeys;
import java.util.function.Consumer;
import java.util.function.Function;

/** Answers SMInfo on the port's thread, in every state, so that no standby takes a busy master for dead. */
public final class SmInfoAgent {
    private final Transport transport;
    private final Election election;
    private final HeldKeys keys;
    private final Function<Incoming, Guid> origin;
    private final Consumer<SmInfo> onCaller;

    /**
     * @param origin the port GUID from which a request has come, by its route; zero if that is not known
     * @param onCaller hears of each manager that names itself in a request, and shows our SM_Key
     */
    public SmInfoAgent(
            Transport transport,
            Election election,
            HeldKeys keys,
            Function<Incoming, Guid> origin,
            Consumer<SmInfo> onCaller) {
        this.transport = transport;
        this.election = election;
        this.keys = keys;
        this.origin = origin;
        this.onCaller = onCaller;
    }

    /** Drivers pass SMInfo up without a look at its M_Key, so that is checked here. */
    public void answer(Incoming request) {
        Mad mad = request.mad();
        if (keys.admits(mad.get(Smp.M_KEY))) {
            transport.reply(request, serve(mad, isFromAllowedPort(request)));
        } else if (mad.method() == Method.GET) {
            SmInfo withoutKey = election.info().with(SmInfo.SM_KEY, 0);
            transport.reply(request, StoreTag.erase(mad.response(MadStatus.OK, withoutKey)));
        }
    }

    /** A sender writes whichever GUID it likes into SMInfo. */
    private boolean isFromAllowedPort(Incoming request) {
        Candidacy candidacy = election.candidacy();
        return candidacy.allowed().isEmpty() || candidacy.allows(origin.apply(request));
    }

    private Mad serve(Mad mad, boolean allowed) {
        SmInfo caller = mad.attribute(SmInfo.TYPE);
        // The tag comes first, so that a handover's is known when the term as master begins.
        if (allowed) {
            election.hear(mad);
        }
        MadStatus status = MadStatus.OK;
        if (mad.method() == Method.SET) {
            boolean obeyed = SmControl.ofModifier(mad.modifier())
                    .map(control -> allowed && election.obey(control, caller))
                    .orElse(false);
            status = obeyed ? MadStatus.OK : MadStatus.INVALID_VALUE;
        } else if (!caller.guid().isZero() && election.trusts(caller)) {
            onCaller.accept(caller);
        }
        // OpenSM ignores a manager that does not show its key, so the asker need not show it first.
        return election.mark(mad.response(status, election.info()));
    }
}
