package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.RoutingPolicy;
import java.util.List;
import java.util.Random;

/** For the benchmark: PathRecord Gets between random hosts, from request bytes through the transport to reply bytes. */
public final class PathQueries {
    public static final int BATCH = 32;
    private static final int DISTINCT = 1 << 16;

    private final Desk desk;
    private final int[] senders = new int[DISTINCT];
    private final Mad[] requests = new Mad[DISTINCT];
    private int next;

    public PathQueries(Snapshot snapshot) {
        desk = new Desk(snapshot);
        List<Guid> hosts = snapshot.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(EndPort::guid)
                .toList();
        Random random = new Random(1);
        for (int i = 0; i < DISTINCT; i++) {
            Guid from = hosts.get(random.nextInt(hosts.size()));
            Guid to = hosts.get(random.nextInt(hosts.size()));
            senders[i] = snapshot.lids().lidOf(from).value();
            requests[i] = Ask.of(PathRecord.TYPE, PathRecord.COMPONENTS)
                    .with(PathRecord.SGID, Gid.of(Gid.DEFAULT_PREFIX, from))
                    .with(PathRecord.DGID, Gid.of(Gid.DEFAULT_PREFIX, to))
                    .with(PathRecord.NUMB_PATH, 1)
                    .with(PathRecord.REVERSIBLE, 1)
                    .by(Method.GET);
        }
    }

    public static PathQueries on(Topology topology) {
        return new PathQueries(Desk.bringUp(topology, RoutingPolicy.DEFAULT));
    }

    /** Returns how many were answered, and fails unless all were, with a path. */
    public int answerBatch() {
        for (int i = 0; i < BATCH; i++, next = (next + 1) % DISTINCT) {
            desk.deliver(senders[next], requests[next]);
        }
        int answered = 0;
        for (Desk.Sent reply : desk.run()) {
            answered += reply.mad().status().equals(MadStatus.OK) ? 1 : 0;
        }
        if (answered != BATCH) {
            throw new AssertionError(answered + " of " + BATCH + " queries got a path");
        }
        return answered;
    }
}
