package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.sweep.smp.SmpSession;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.forwarding.MulticastTable;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The steps that bring a fabric in line with a plan, in the order in which they must be taken. */
public final class Programmer {
    private final SmpSession session;
    private final Mirror mirror;
    private final WriteOrder order;
    private final PortMemory memory;
    private final List<Guid> unsettled;
    private final PortWriter ports;
    private final PKeyWriter keys;
    private final LftWriter lfts;
    private final MftWriter mfts;

    public Programmer(SmpSession session, Mirror mirror, PortMemory memory, WriteOrder order) {
        this.session = session;
        this.mirror = mirror;
        this.order = order;
        this.memory = memory;
        unsettled = memory.takeUnsettled(mirror, order);
        ports = new PortWriter(session, mirror, memory, order, unsettled);
        keys = new PKeyWriter(session, mirror, order.keyFence(), memory);
        lfts = new LftWriter(session, mirror, order.plan().forwarding()::lft, switchLife(), memory.switchLife);
        mfts = new MftWriter(session, mirror, order.plan().forwarding()::mft);
        memory.rates.begin(mirror, order.ports().rates());
    }

    /** Writes only multicast tables, which is all that a join changes. Returns the blocks written. */
    public static int writeMulticast(SmpSession session, Mirror mirror, Function<Guid, MulticastTable> intended) {
        MftWriter writer = new MftWriter(session, mirror, intended);
        writer.write();
        return writer.blocksWritten();
    }

    /** P_Keys come first, so that no port is ever usable with keys that it should not have. */
    public void configurePorts() {
        session.confirmRoutes();
        new DeadEndWriter(session, mirror, order).write();
        ports.restartMismatchedLinks();
        keys.write(unsettled, order.pKeys().tables());
        ports.configureEndPorts();
        ports.configureSwitchPorts();
    }

    /** VLs go before the routes that need them. */
    public void writeTables() {
        session.confirmRoutes();
        new QosWriter(session, mirror).write(order.qos());
        lfts.write();
        mfts.write();
        new SlToVlReader(session, mirror).read(order);
    }

    /** Writes every block of these switches' LFTs as it should be already, and names each switch that took them all. */
    public void rewriteLfts(List<Guid> switches, Consumer<Guid> onWritten) {
        session.forEach(switches, sw -> lfts.rewrite(sw, () -> onWritten.accept(sw)));
    }

    public void arm() {
        SwitchRestarts.notice(session, mirror, unsettled);
        ports.advance(PortState.INIT, PortState.ARMED);
        keys.restoreRestarted(unsettled, order.pKeys().tables());
    }

    public boolean hasArmedAdapter() {
        return ports.hasArmedAdapter();
    }

    public void activate() {
        if (ports.advance(PortState.ARMED, PortState.ACTIVE)) {
            lfts.write();
        }
    }

    public boolean owesReregistration() {
        return ports.owesReregistration();
    }

    public void requestReregistration() {
        ports.requestReregistration();
    }

    /** These come last, since no path waits for them. */
    public void writeRatesAndLifeTime() {
        memory.switchLife.write(session, mirror, switchLife());
        memory.rates.write(session, mirror, unsettled);
    }

    private int switchLife() {
        return order.ports().timers().switchLife();
    }

    /** Notes that nothing failed, so that the next sweep can pass over the ports that stay as they are. */
    public void noteComplete() {
        memory.settle(mirror, order);
    }

    /** False while entries wait for a link to be Active, or for a switch that could not be written. */
    public boolean hasInstalledRoutes() {
        return lfts.isInstalled();
    }

    public int changedLftEntries() {
        return lfts.changedEntries();
    }

    public int writtenMftBlocks() {
        return mfts.blocksWritten();
    }
}
