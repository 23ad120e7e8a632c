package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.GuidInfo;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.pcollections.TreePMap;

/** The further GUIDs of all ports at one moment, however the ports came by them. A GUID has one place at most. */
public final class Aliases {
    public static final Aliases NONE = new Aliases(TreePMap.empty(), TreePMap.empty());

    private final TreePMap<Guid, Alias> byGuid;
    private final TreePMap<Guid, TreePMap<Integer, Alias>> byPort;

    private Aliases(TreePMap<Guid, Alias> byGuid, TreePMap<Guid, TreePMap<Integer, Alias>> byPort) {
        this.byGuid = byGuid;
        this.byPort = byPort;
    }

    /** In GUID order. */
    public Collection<Alias> all() {
        return byGuid.values();
    }

    /** The ports that have any. */
    public Set<Guid> ports() {
        return byPort.keySet();
    }

    public Optional<Alias> find(Guid guid) {
        return Optional.ofNullable(byGuid.get(guid));
    }

    /** The port that has an alias. Any other GUID stands for itself. */
    public Guid portOf(Guid guid) {
        Alias alias = byGuid.get(guid);
        return alias == null ? guid : alias.port();
    }

    /** In index order. */
    public Collection<Alias> of(Guid port) {
        return slots(port).values();
    }

    /** All of a port's GUIDs, its own first. */
    public List<Guid> guidsOf(Guid port) {
        return Stream.concat(Stream.of(port), of(port).stream().map(Alias::guid))
                .toList();
    }

    public Optional<Alias> at(Guid port, int index) {
        return Optional.ofNullable(slots(port).get(index));
    }

    /** Eight of a port's GUIDs, as its GUIDInfo should have them. */
    public GuidInfo block(Guid port, int block) {
        GuidInfo guids = block == 0 ? GuidInfo.TYPE.zero().withGuid(0, port) : GuidInfo.TYPE.zero();
        int first = block * GuidInfo.GUIDS_PER_BLOCK;
        for (Alias alias :
                slots(port).subMap(first, first + GuidInfo.GUIDS_PER_BLOCK).values()) {
            guids = guids.withGuid(alias.index() - first, alias.guid());
        }
        return guids;
    }

    /** @param alias neither its GUID nor its index may be in use */
    public Aliases with(Alias alias) {
        if (byGuid.containsKey(alias.guid()) || slots(alias.port()).containsKey(alias.index())) {
            throw new IllegalArgumentException("the GUID or the index of " + alias + " is in use");
        }
        return new Aliases(
                byGuid.plus(alias.guid(), alias),
                byPort.plus(alias.port(), slots(alias.port()).plus(alias.index(), alias)));
    }

    public Aliases without(Guid guid) {
        Alias alias = byGuid.get(guid);
        if (alias == null) {
            return this;
        }
        TreePMap<Integer, Alias> rest = slots(alias.port()).minus(alias.index());
        return new Aliases(
                byGuid.minus(guid), rest.isEmpty() ? byPort.minus(alias.port()) : byPort.plus(alias.port(), rest));
    }

    private TreePMap<Integer, Alias> slots(Guid port) {
        return byPort.getOrDefault(port, TreePMap.empty());
    }
}
