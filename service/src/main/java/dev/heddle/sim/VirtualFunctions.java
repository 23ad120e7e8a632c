package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.GuidInfoRecord;
import dev.heddle.ib.sa.Sa;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The virtual functions of a host with a ConnectX-3. Its driver registers their GUIDs whenever the port becomes Active or is
 * asked to register again. Each function then joins the default broadcast group, once the port's table holds its GUID.
 */
final class VirtualFunctions {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final Duration TABLE_POLL = Duration.ofMillis(100);
    private static final Gid BROADCAST = Gid.ipoibBroadcast(PKey.DEFAULT);

    private enum Stage {
        UNREGISTERED,
        REGISTERED,
        JOINED,
        REMOVED
    }

    private static final class Guest {
        final int index;

        /** Zero until the manager has chosen one, which is asked for from then on. */
        Guid guid;

        Stage stage = Stage.UNREGISTERED;

        Guest(int index, Guid guid) {
            this.index = index;
            this.guid = guid;
        }
    }

    private final SimFabric fabric;
    private final SimHost host;

    /** The first has its turn. */
    private final List<Guest> guests = new ArrayList<>();

    private boolean busy;
    private int epoch;

    VirtualFunctions(SimFabric fabric, SimHost host) {
        this.fabric = fabric;
        this.host = host;
    }

    void add(int index, Guid guid) {
        if (guests.stream().anyMatch(guest -> guest.index == index)) {
            throw new IllegalArgumentException("virtual function " + index + " exists, or is still being removed");
        }
        guests.add(new Guest(index, guid));
        step();
    }

    void remove(int index) {
        guests.stream().filter(guest -> guest.index == index).forEach(guest -> guest.stage = Stage.REMOVED);
        step();
    }

    /** The host has cancelled its queries. */
    void restart() {
        epoch++;
        busy = false;
        guests.stream()
                .filter(guest -> guest.stage != Stage.REMOVED)
                .forEach(guest -> guest.stage = Stage.UNREGISTERED);
        if (!guests.isEmpty()) {
            stepAfter(Duration.ZERO);
        }
    }

    /** By index, the GUIDs of those that have joined, and that the port's table holds. */
    Map<Integer, Guid> working() {
        return guests.stream()
                .filter(guest -> guest.stage == Stage.JOINED && isInTable(guest))
                .collect(Collectors.toMap(guest -> guest.index, guest -> guest.guid));
    }

    private void step() {
        Guest guest = guests.stream()
                .filter(each -> each.stage != Stage.JOINED)
                .findFirst()
                .orElse(null);
        if (busy || guest == null || !host.port.isActive()) {
            return;
        }
        busy = true;
        guests.remove(guest);
        guests.add(guest);
        if (guest.stage == Stage.UNREGISTERED) {
            ask(record(Method.SET, guest), reply -> registered(guest, reply.attribute(GuidInfoRecord.TYPE)));
        } else if (guest.stage == Stage.REMOVED) {
            host.sa.ask(
                    HostRequests.leave(BROADCAST, gidOf(guest), HostRequests.FULL_MEMBER),
                    SECOND,
                    any -> ask(record(Method.DELETE, guest), reply -> guests.remove(guest)));
        } else if (isInTable(guest)) {
            ask(HostRequests.joinBroadcast(gidOf(guest), PKey.DEFAULT), reply -> advance(guest, Stage.JOINED));
        } else {
            stepAfter(TABLE_POLL);
        }
    }

    private boolean registered(Guest guest, GuidInfoRecord reply) {
        Guid granted = new Guid(reply.get(GuidInfoRecord.GUID.element(guest.index % GuidInfo.GUIDS_PER_BLOCK)));
        if (granted.isZero() || !(guest.guid.isZero() || guest.guid.equals(granted))) {
            return false;
        }
        guest.guid = granted;
        return advance(guest, Stage.REGISTERED);
    }

    private static boolean advance(Guest guest, Stage next) {
        guest.stage = guest.stage == Stage.REMOVED ? Stage.REMOVED : next;
        return true;
    }

    /** @param accept says whether the reply was what the host wanted */
    private void ask(Mad request, Predicate<Mad> accept) {
        host.sa.ask(request, SECOND, reply -> stepAfter(reply.filter(accept).isPresent() ? Duration.ZERO : SECOND));
    }

    private void stepAfter(Duration delay) {
        int scheduledIn = epoch;
        busy = true;
        fabric.time.schedule(delay.toNanos(), () -> {
            if (epoch == scheduledIn) {
                busy = false;
                step();
            }
        });
    }

    private Mad record(Method method, Guest guest) {
        int element = guest.index % GuidInfo.GUIDS_PER_BLOCK;
        return Sa.request(
                method,
                GuidInfoRecord.of(
                        new Lid(host.port.lid),
                        guest.index / GuidInfo.GUIDS_PER_BLOCK,
                        GuidInfo.TYPE.zero().withGuid(element, guest.guid)),
                0x3 | 0x10 << element);
    }

    private boolean isInTable(Guest guest) {
        return guest.guid.equals(host.port.aliases.get(guest.index));
    }

    private Gid gidOf(Guest guest) {
        return Gid.of(host.sa.gid().high(), guest.guid);
    }
}
