package dev.heddle.benchmark;

import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.umad.UmadOpener;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The most that ibsim can answer: a process that keeps a window of Gets in flight, and does nothing else. */
public final class BareLoop {
    private static final int TIMEOUT_MILLIS = 1_000;

    /** Of a second each, after one to warm up. */
    private static final int ROUNDS = 5;

    private BareLoop() {}

    static double roundTripsPerSecond(Path topology) throws IOException {
        try (Rig rig = new Rig()) {
            Daemon loop = rig.ibsim(topology)
                    .start(Launch.JAVA, "-cp", System.getProperty("java.class.path"), BareLoop.class.getName());
            return Double.parseDouble(loop.awaitOutput("(\\d+) round trips").group(1));
        }
    }

    public static void main(String[] arguments) {
        try (MadPort port = new UmadOpener("").open(Role.OBSERVER)) {
            Mad get = Smp.get(DirectedPath.of(1), PortInfo.TYPE, 1);
            int sent = 0;
            while (sent < Launch.WINDOW) {
                port.send(Address.DIRECTED, get.toBytes(++sent), TIMEOUT_MILLIS, 0);
            }
            List<Double> rates = new ArrayList<>();
            for (int round = 0; round <= ROUNDS; round++) {
                Stopwatch watch = new Stopwatch();
                int before = sent;
                while (watch.seconds() < 1) {
                    Delivery answer = port.receive(TimeUnit.MILLISECONDS.toNanos(TIMEOUT_MILLIS));
                    if (answer != null && answer.status() == 0) {
                        port.send(Address.DIRECTED, get.toBytes(++sent), TIMEOUT_MILLIS, 0);
                    }
                }
                rates.add((sent - before) / watch.seconds());
            }
            System.out.println(Math.round(Stopwatch.median(rates.subList(1, rates.size()))) + " round trips a second");
        }
    }
}
