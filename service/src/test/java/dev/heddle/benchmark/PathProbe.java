package dev.heddle.benchmark;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.umad.UmadOpener;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A host on ibsim that keeps asking for a path as a driver does: of whichever manager its own port names. It prints a line
 * whenever it gets one after a request that got none.
 */
public final class PathProbe {
    static final String READY = "the probe is ready";
    static final String ANSWERED = "a path from LID \\d+";

    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(10);
    private static final int TIMEOUT_MILLIS = 50;

    private final MadPort port;
    private int sent;

    private PathProbe(MadPort port) {
        this.port = port;
    }

    static Daemon start(Ibsim host) {
        Daemon probe = host.start(
                Launch.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                PathProbe.class.getName());
        probe.awaitOutput(READY);
        return probe;
    }

    public static void main(String[] arguments) {
        try (MadPort port = new UmadOpener("").open(Role.OBSERVER)) {
            PathProbe probe = new PathProbe(port);
            System.out.println(READY);
            Optional<Lid> last = Optional.empty();
            while (true) {
                Optional<Lid> now = probe.askForPath();
                if (!now.equals(last)) {
                    System.out.println(
                            now.map(sa -> "a path from LID " + sa.value()).orElse("no path"));
                }
                last = now;
                LockSupport.parkNanos(PAUSE);
            }
        }
    }

    /** Returns the LID of the SA that gave a path to LID 1. */
    private Optional<Lid> askForPath() {
        return exchange(
                        Address.DIRECTED,
                        Smp.get(DirectedPath.LOCAL, PortInfo.TYPE, port.local().number()))
                .map(answer -> answer.attribute(PortInfo.TYPE))
                .filter(own -> own.state() == PortState.ACTIVE)
                .filter(own -> exchange(Address.gsi(own.masterSmLid(), 0), query(own.lid()))
                        .isPresent())
                .map(PortInfo::masterSmLid);
    }

    private static Mad query(Lid source) {
        return Sa.request(
                Method.GET,
                PathRecord.TYPE.zero().with(PathRecord.SLID, source.value()).with(PathRecord.DLID, 1),
                PathRecord.COMPONENTS.mask(PathRecord.SLID) | PathRecord.COMPONENTS.mask(PathRecord.DLID));
    }

    /** ibsim never times out a request that a manager drops. A late answer to the same question is as good as a prompt one. */
    private Optional<Mad> exchange(Address to, Mad request) {
        port.send(to, request.toBytes(++sent), TIMEOUT_MILLIS, 0);
        while (true) {
            Delivery delivery = port.receive(TimeUnit.MILLISECONDS.toNanos(TIMEOUT_MILLIS));
            if (delivery == null || delivery.status() != 0) {
                return Optional.empty();
            }
            Mad answer = Mad.wrap(delivery.mad());
            if (answer.isDirected() == request.isDirected()) {
                return Optional.of(answer).filter(mad -> mad.status().isOk());
            }
        }
    }
}
