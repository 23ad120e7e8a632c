package dev.heddle.manager.sa;

import com.google.common.hash.Hashing;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.sa.GuidInfoRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.model.fabric.Alias;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.policy.aliases.AliasRegistry;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** GUIDInfoRecord requests, by which hosts read, add and remove the alias GUIDs of ports. */
final class GuidRecords {
    /** The OpenFabrics Alliance's IEEE number, under which OpenSM chooses GUIDs too. */
    private static final long ASSIGNED_PREFIX = 0x001405L << 40;

    private static final int MAX_CHOICES = 16;

    /** An index that a request names, with the GUID that it gives for it. */
    record Slot(int index, Guid wanted) {}

    private final SaContext subnet;
    private final AliasRegistry registry;
    private final GuidRights rights;
    private final RefusalEvents refusals;

    GuidRecords(SaContext subnet, RefusalEvents refusals) {
        this.subnet = subnet;
        this.registry = subnet.aliases();
        this.rights = new GuidRights(registry, subnet.isHardware());
        this.refusals = refusals;
    }

    static Template<GuidInfoRecord> asked(Query query) {
        return query.template(GuidInfoRecord.TYPE, GuidInfoRecord.COMPONENTS);
    }

    /** Empty for a change that gets no answer, since the requester may not know of the port. */
    Optional<Search<GuidInfoRecord>> serve(Query query) {
        Template<GuidInfoRecord> asked = asked(query);
        if (!query.isChange()) {
            return Optional.of(find(query, asked));
        }
        if (!asked.hasAll(List.of(GuidInfoRecord.LID, GuidInfoRecord.BLOCK))) {
            throw new SaException(Sa.INSUFFICIENT_COMPONENTS, "the LID or the block is missing");
        }
        Endpoint port = query.endpoints().withLid(asked.get(GuidInfoRecord.LID));
        if (port == null) {
            throw new SaException(Sa.NO_RECORDS, "no port has the LID");
        }
        return query.requester().sees(port) ? Optional.of(change(query, asked, port)) : Optional.empty();
    }

    /** The indices that a request names, as far as the port has them. */
    static List<Slot> slots(Template<GuidInfoRecord> asked, Endpoint port) {
        int first = asked.get(GuidInfoRecord.BLOCK) * GuidInfo.GUIDS_PER_BLOCK;
        return IntStream.range(0, GuidInfo.GUIDS_PER_BLOCK)
                .filter(i -> first + i < capacityOf(port) && asked.has(GuidInfoRecord.GUID.element(i)))
                .mapToObj(i -> new Slot(first + i, new Guid(asked.values().get(GuidInfoRecord.GUID.element(i)))))
                .toList();
    }

    private Search<GuidInfoRecord> find(Query query, Template<GuidInfoRecord> asked) {
        Aliases aliases = registry.view();
        return InventoryRecords.byPort(
                query,
                asked,
                GuidInfoRecord.LID,
                port -> IntStream.range(0, GuidInfo.blocksFor(capacityOf(port)))
                        .mapToObj(block -> GuidInfoRecord.of(port.lid(), block, aliases.block(port.guid(), block))));
    }

    /** The reply does not wait for the port, which the sweep's thread writes to. */
    private Search<GuidInfoRecord> change(Query query, Template<GuidInfoRecord> asked, Endpoint port) {
        if (!GuidRights.mayChange(query, port)) {
            String cause = "the two ports have different P_Keys, and the request lacks the SA key";
            refusals.report(query.requester(), "change the aliases of port " + port.guid(), cause);
            throw new SaException(Sa.DENIED, cause);
        }
        int block = asked.get(GuidInfoRecord.BLOCK);
        if (block >= GuidInfo.blocksFor(capacityOf(port))) {
            throw new SaException(Sa.NO_RECORDS, "the port has no such block");
        }
        List<Slot> slots = slots(asked, port);
        if (slots.stream().anyMatch(slot -> slot.index() == 0)) {
            throw SaException.invalid("a port's own GUID cannot be changed");
        }
        if (query.mad().method() == Method.SET) {
            slots.forEach(slot -> set(query, port, slot));
        } else {
            delete(port, slots);
        }
        return Search.of(GuidInfoRecord.of(
                new Lid(asked.get(GuidInfoRecord.LID)), block, registry.view().block(port.guid(), block)));
    }

    /** A GUID that is refused leaves its index as it was, which is all that the host learns. */
    private void set(Query query, Endpoint port, Slot slot) {
        Optional<Alias> held = registry.view().at(port.guid(), slot.index());
        if (held.isPresent()
                && (slot.wanted().isZero() || slot.wanted().equals(held.get().guid()))) {
            registry.register(held.get());
            return;
        }
        Alias alias = slot.wanted().isZero()
                ? choose(query, port, slot.index())
                : new Alias(slot.wanted(), port.guid(), slot.index());
        rights.objectionTo(query, port, alias)
                .or(() -> slot.wanted().isZero()
                                || registry.prevails(alias)
                                || subnet.hasSeenPartitions().getAsBoolean()
                        ? Optional.empty()
                        : Optional.of("the partitions, which may reserve that GUID, have yet to be read"))
                .ifPresentOrElse(
                        cause -> refusals.report(port, "have alias GUID " + alias.guid(), cause),
                        () -> registry.register(alias));
    }

    /** The GUID follows from the port and the index, so a host gets the same from every master, with nothing stored. */
    private Alias choose(Query query, Endpoint port, int index) {
        long prefix = ASSIGNED_PREFIX | (long) subnet.settings().get().assignedGuidByte() << Integer.SIZE;
        for (int attempt = 1; ; attempt++) {
            int number = Hashing.sha256()
                    .newHasher()
                    .putLong(port.guid().value())
                    .putInt(index)
                    .putInt(attempt)
                    .hash()
                    .asInt();
            Alias alias = new Alias(new Guid(prefix | Integer.toUnsignedLong(number)), port.guid(), index);
            if (attempt == MAX_CHOICES || rights.objectionTo(query, port, alias).isEmpty()) {
                return alias;
            }
        }
    }

    private void delete(Endpoint port, List<Slot> slots) {
        List<Alias> aliases = slots.stream()
                .flatMap(slot -> registry.view().at(port.guid(), slot.index()).stream())
                .toList();
        if (!aliases.isEmpty() && anyIsInAGroup(port, aliases)) {
            throw new SaException(Sa.DENIED, "the alias is in a multicast group");
        }
        aliases.forEach(registry::delete);
    }

    private boolean anyIsInAGroup(Endpoint port, List<Alias> aliases) {
        return subnet.membership().groups().all().stream()
                .flatMap(group -> group.member(port.guid()).stream())
                .anyMatch(member ->
                        aliases.stream().anyMatch(alias -> member.aliases().containsKey(alias.guid())));
    }

    private static int capacityOf(Endpoint port) {
        return Math.max(1, port.port().info().get(PortInfo.GUID_CAP));
    }
}
