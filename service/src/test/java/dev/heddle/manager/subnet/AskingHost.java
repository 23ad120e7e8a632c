package dev.heddle.manager.subnet;

import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A host that keeps asking for one path, of whichever manager its port names. */
public final class AskingHost {
    private static final Duration PAUSE = Duration.ofMillis(5);
    private static final int TIMEOUT_MILLIS = 50;

    public final List<PathRecord> paths = new ArrayList<>();
    public int refusals;
    public Runnable onPath = () -> {};

    private final Simulator sim;
    private final PortId at;
    private final MadPort port;
    private final Mad query;
    private int sent;
    private boolean stopped;

    /** @param key null to leave it to the SA */
    public AskingHost(Simulator sim, PortId at, PortId to, PKey key) {
        this.sim = sim;
        this.at = at;
        port = sim.open(at, Role.OBSERVER);
        PathRecord path = PathRecord.TYPE
                .zero()
                .with(PathRecord.SLID, sim.portInfo(at).lid().value())
                .with(PathRecord.DLID, sim.portInfo(to).lid().value())
                .with(PathRecord.P_KEY, key == null ? 0 : key.value());
        query = Sa.request(
                Method.GET,
                path,
                PathRecord.COMPONENTS.mask(PathRecord.SLID)
                        | PathRecord.COMPONENTS.mask(PathRecord.DLID)
                        | (key == null ? 0 : PathRecord.COMPONENTS.mask(PathRecord.P_KEY)));
        sim.addParty(this::receive);
        sim.schedule(Duration.ZERO, this::ask);
    }

    public void stop() {
        stopped = true;
    }

    private void receive() {
        for (Delivery delivery; (delivery = port.receive(0)) != null; ) {
            Mad answer = delivery.status() == 0 ? Mad.wrap(delivery.mad()) : null;
            if (answer != null && answer.status().isOk()) {
                paths.add(answer.attribute(PathRecord.TYPE));
                onPath.run();
            } else if (answer != null && answer.status().equals(Sa.NO_RECORDS)) {
                refusals++;
            }
        }
    }

    private void ask() {
        PortInfo own = sim.portInfo(at);
        Address sa = Address.gsi(own.masterSmLid(), own.get(PortInfo.MASTER_SM_SL));
        port.send(sa, query.toBytes(++sent), TIMEOUT_MILLIS, 0);
        if (!stopped) {
            sim.schedule(PAUSE, this::ask);
        }
    }
}
