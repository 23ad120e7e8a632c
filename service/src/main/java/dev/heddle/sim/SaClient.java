package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How one host's queries reach the SA, and which answers its kernel lets through. */
final class SaClient {
    /** By this GUID, ports that need a GRH address the SA. */
    private static final Guid WELL_KNOWN_SA = new Guid(0x0200_0000_0000_0002L);
    /** Keeps hosts' transaction IDs apart from those of processes that open the same port. */
    private static final long HOST_TRANSACTIONS = 0x7F00_0000L << Integer.SIZE;

    private static final int REPEATS = 10;

    private record Query(Packet packet, Consumer<Optional<Mad>> callback) {}

    private final SimFabric fabric;
    private final SimPort port;
    private final Map<Long, Query> pending = new HashMap<>();
    private long lastTransaction = HOST_TRANSACTIONS;

    SaClient(SimFabric fabric, SimPort port) {
        this.fabric = fabric;
        this.port = port;
    }

    Gid gid() {
        return Gid.of(port.info().get(PortInfo.GID_PREFIX), port.guid);
    }

    /**
     * The callback gets a response with status 0, or nothing: to Linux every other status is the same failure. The
     * kernel repeats a query after each tenth of its timeout. Only programs ask for tables, and they do so once.
     */
    void ask(Mad request, Duration timeout, Consumer<Optional<Mad>> callback) {
        long transaction = ++lastTransaction;
        Packet packet = address(request.with(Mad.TRANSACTION_ID, transaction));
        pending.put(transaction, new Query(packet, callback));
        if (request.method() == Method.GET_TABLE) {
            send(packet, timeout, 0);
        } else {
            send(packet, timeout.dividedBy(REPEATS), REPEATS);
        }
    }

    private void send(Packet query, Duration wait, int repeats) {
        long transaction = query.mad().transactionId();
        fabric.time.schedule(wait.toNanos(), () -> {
            if (repeats > 0 && pending.containsKey(transaction)) {
                send(query, wait, repeats - 1);
            } else {
                end(transaction, Optional.empty());
            }
        });
        fabric.network.send(port, query);
    }

    /** No callback of an earlier query is called after this. */
    void cancelAll() {
        pending.clear();
    }

    /** Returns whether this is the response to a query of this host. */
    boolean accept(Packet response) {
        Mad mad = response.mad();
        Query query = mad.method().isResponse() ? pending.get(mad.transactionId()) : null;
        if (query == null) {
            return false;
        }
        String objection = objection(query.packet, response);
        if (objection != null) {
            fabric.journal.refuse(SimRefusal.Kind.BAD_RESPONSE, port, "an SA response must echo " + objection);
        } else {
            end(
                    mad.transactionId(),
                    Optional.of(mad).filter(answer -> answer.status().isOk()));
        }
        return true;
    }

    private static @Nullable String objection(Packet request, Packet response) {
        if (response.destinationQp() != request.sourceQp() || response.sl() != request.sl()) {
            return "the queue pair and SL of its request";
        }
        if (response.key().partition() != request.key().partition()) {
            return "the P_Key of its request";
        }
        if ((response.grh() == null) != (request.grh() == null)) {
            return "the presence or absence of a GRH";
        }
        Mad asked = request.mad();
        boolean answers = response.mad().method() == asked.method().response()
                && response.mad().attributeId() == asked.attributeId();
        return answers || !response.mad().status().isOk() ? null : "the method and attribute of its request";
    }

    private void end(long transaction, Optional<Mad> response) {
        Query query = pending.remove(transaction);
        if (query != null) {
            query.callback.accept(response);
        }
    }

    private Packet address(Mad mad) {
        PortInfo info = port.info();
        int manager = info.get(PortInfo.MASTER_SM_LID);
        int sl = info.get(PortInfo.MASTER_SM_SL);
        PKey key = port.key(Math.max(0, port.findKey(PKey.DEFAULT::equals)));
        if (!fabric.settings.mixed()) {
            return new Packet(mad, port.lid, manager, 1, 1, sl, key, null);
        }
        SplittableRandom habits = new SplittableRandom(Dice.mix(port.node.seed, port.number));
        int queuePair = habits.nextBoolean() ? 1 : 2 + habits.nextInt(1000);
        Packet.Grh grh = habits.nextInt(3) == 0 ? new Packet.Grh(gid(), Gid.of(gid().high(), WELL_KNOWN_SA)) : null;
        int ownSl = habits.nextBoolean() ? sl : habits.nextInt(8);
        return new Packet(
                mad, port.lid, manager, queuePair, 1, ownSl, habits.nextBoolean() ? key : tenantKey(manager, key), grh);
    }

    /** A key other than the default that the manager's port has too, which reaches the SA under another index. */
    private PKey tenantKey(int managerLid, PKey fallback) {
        int slot = port.findKey(key -> key.partition() != PKey.DEFAULT.partition()
                && fabric.ports.stream().anyMatch(other -> other.owns(managerLid) && other.findKey(key::admits) >= 0));
        return slot < 0 ? fallback : port.key(slot);
    }
}
