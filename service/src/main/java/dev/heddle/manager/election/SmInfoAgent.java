package dev.heddle.manager.election;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Transport;
import java.util.function.Consumer;

/** Answers SMInfo on the port's thread, in every state, so that no standby takes a busy master for dead. */
public final class SmInfoAgent {
    private final Transport transport;
    private final Election election;
    private final long mKey;
    private final Consumer<SmInfo> onCaller;

    /** @param onCaller hears of each manager that names itself in a request, and shows our SM_Key */
    public SmInfoAgent(Transport transport, Election election, long mKey, Consumer<SmInfo> onCaller) {
        this.transport = transport;
        this.election = election;
        this.mKey = mKey;
        this.onCaller = onCaller;
    }

    /** Drivers pass SMInfo up without a look at its M_Key, so that is checked here. */
    public void answer(Incoming request) {
        Mad mad = request.mad();
        if (mKey == 0 || mad.get(Smp.M_KEY) == mKey) {
            transport.reply(request, serve(mad));
        } else if (mad.method() == Method.GET) {
            SmInfo withoutKey = election.info().with(SmInfo.SM_KEY, 0);
            transport.reply(request, StoreTag.erase(mad.response(MadStatus.OK, withoutKey)));
        }
    }

    private Mad serve(Mad mad) {
        SmInfo caller = mad.attribute(SmInfo.TYPE);
        // The tag comes first, so that a handover's is known when the term as master begins.
        election.hear(mad);
        MadStatus status = MadStatus.OK;
        if (mad.method() == Method.SET) {
            boolean obeyed = SmControl.ofModifier(mad.modifier())
                    .map(control -> election.obey(control, caller))
                    .orElse(false);
            status = obeyed ? MadStatus.OK : MadStatus.INVALID_VALUE;
        } else if (!caller.guid().isZero() && election.trusts(caller)) {
            onCaller.accept(caller);
        }
        // OpenSM ignores a manager that does not show its key, so the asker need not show it first.
        return election.mark(mad.response(status, election.info()));
    }
}
