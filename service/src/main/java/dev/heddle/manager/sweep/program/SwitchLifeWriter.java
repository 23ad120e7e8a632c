package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.PortId;
import java.util.HashMap;
import java.util.Map;

/** Changes the LifeTimeValue of running switches. A new one gets it with its LinearFDBTop. One writer lasts for a term. */
final class SwitchLifeWriter {
    /** What switches were told and do not show, so that they are not told again and again. */
    private final Map<Guid, Integer> untaken = new HashMap<>();

    void noteTold(Guid sw, int life, SwitchInfo shown) {
        if (shown.get(SwitchInfo.LIFE_TIME_VALUE) == life) {
            untaken.remove(sw);
        } else {
            untaken.put(sw, life);
        }
    }

    void write(SmpSession session, Mirror mirror, int life) {
        untaken.keySet().removeIf(sw -> !mirror.isSwitch(sw));
        session.forEach(mirror.switches(), sw -> {
            PortId agent = new PortId(sw.guid(), 0);
            SwitchInfo present = sw.asSwitch().info();
            if (present.get(SwitchInfo.LIFE_TIME_VALUE) == life
                    || untaken.getOrDefault(sw.guid(), -1) == life
                    || !sw.asSwitch().certain()
                    || !session.failures().isHealthy(agent)) {
                return;
            }
            session.set(
                    agent,
                    present.forSet().with(SwitchInfo.LIFE_TIME_VALUE, life),
                    0,
                    answer -> {
                        mirror.updateSwitch(sw.guid(), tables -> tables.withInfo(answer));
                        noteTold(sw.guid(), life, answer);
                    },
                    outcome -> {
                        if (outcome instanceof Outcome.Answered) {
                            noteTold(sw.guid(), life, present);
                            session.failures().forgive(agent);
                        }
                    });
        });
    }
}
