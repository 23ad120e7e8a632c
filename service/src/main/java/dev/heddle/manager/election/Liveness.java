package dev.heddle.manager.election;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * How long each other manager has been silent, and whether that yet means death. It outlasts terms, so that a new election
 * neither cuts a wait short nor begins it again. The port's thread and the sweep's share it.
 */
public final class Liveness {
    /** OpenSM answers nothing while it routes, and its own standbys allow it this long. A Heddle answers at all times. */
    private static final Duration FOREIGN_TIMEOUT = Duration.ofSeconds(40);

    /** The most that the time between two polls counts beyond the poll interval: a manager may have answered meanwhile. */
    private static final Duration MAX_POLL_GAP = Duration.ofSeconds(10);

    private static final class Peer {
        boolean heddle;
        boolean mayBeMaster;
        boolean silent;
        long lastPoll;
        long silentNanos;
        boolean reported;
        boolean givenUp;
    }

    private final Supplier<Candidacy> candidacy;

    @GuardedBy("this")
    private final Map<Guid, Peer> peers = new HashMap<>();

    Liveness(Supplier<Candidacy> candidacy) {
        this.candidacy = candidacy;
    }

    /** Whether a Get of SMInfo was refused, as the kernel does for a port on which no manager listens. */
    public static boolean isRefusal(Outcome outcome) {
        return outcome instanceof Outcome.Answered answered
                && !answered.status().isOk()
                && !answered.status().equals(MadStatus.BUSY);
    }

    public synchronized void noteAnswer(Guid manager, boolean isMaster, boolean heddle) {
        Peer peer = new Peer();
        peer.mayBeMaster = isMaster;
        peer.heddle = heddle;
        peers.put(manager, peer);
    }

    /**
     * Notes an unanswered poll, and returns the manager if it must still be waited for.
     *
     * @param looksLikeMaster whether anything but its last answer says that it may be master
     */
    public synchronized Optional<SilentManager> noteSilence(
            Guid manager, PortId port, boolean looksLikeMaster, long now) {
        Peer peer = peers.computeIfAbsent(manager, any -> new Peer());
        if (peer.givenUp) {
            // Once the fabric has been taken from a manager, a new sign that it is master shows that it lives.
            if (!looksLikeMaster) {
                noteAnswer(manager, false, peer.heddle);
            }
            return Optional.empty();
        }
        peer.mayBeMaster |= looksLikeMaster;
        if (!peer.mayBeMaster) {
            return Optional.empty();
        }
        if (peer.silent) {
            long maxGap = MAX_POLL_GAP.plus(candidacy.get().pollInterval()).toNanos();
            peer.silentNanos += Math.min(now - peer.lastPoll, maxGap);
        }
        peer.silent = true;
        peer.lastPoll = now;
        Duration configured =
                candidacy.get().pollInterval().multipliedBy(candidacy.get().pollRetries());
        Duration timeout = peer.heddle ? configured : Comparators.max(configured, FOREIGN_TIMEOUT);
        peer.givenUp = Duration.ofNanos(peer.silentNanos).compareTo(timeout) >= 0;
        return peer.givenUp ? Optional.empty() : Optional.of(new SilentManager(manager, port, timeout));
    }

    /** Nobody waits for this manager until it shows again that it lives. */
    synchronized void giveUp(Guid manager) {
        peers.computeIfAbsent(manager, any -> new Peer()).givenUp = true;
    }

    /** True once in each silence, so that a wait is one event. */
    public synchronized boolean beginsWait(Guid manager) {
        Peer peer = peers.get(manager);
        if (peer == null || peer.reported) {
            return false;
        }
        peer.reported = true;
        return true;
    }

    /** Forgets the managers that are gone, since the next on the same port may be of another make. */
    public synchronized void retainAll(Set<Guid> present) {
        peers.keySet().retainAll(present);
    }
}
