package dev.heddle.store;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.election.StoreTag;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** A {@link LocalRecord} in the data directory, beside the database and whatever its kind. */
public final class LocalRecordFile implements LocalRecord.Store {
    private static final Logger LOG = LoggerFactory.getLogger(LocalRecordFile.class);

    /** The file's own shape, which stays as it is when the types in memory change. */
    record Content(
            long storeId,
            long revision,
            long partitionsRevision,
            boolean open,
            List<String> managers,
            List<PeerEntry> otherStores,
            List<DrainEntry> drains,
            String qosPolicy,
            List<PartitionEntry> qosPartitions) {}

    record PartitionEntry(int pkey, String name) {}

    record PeerEntry(
            String port,
            long storeId,
            long partitionsRevision,
            long digest,
            boolean open,
            boolean drained,
            boolean awaited) {}

    record DrainEntry(String node, int port, boolean forced) {}

    private final Path file;
    private final NeighborFile neighbors;
    private @Nullable LocalRecord saved;

    public LocalRecordFile(Path directory, String subnet) {
        file = directory.resolve(subnet + ".last-seen.json").toAbsolutePath();
        neighbors = new NeighborFile(file.resolveSibling(subnet + ".neighbors"));
    }

    @Override
    public NeighborMemory.Store neighbors() {
        return neighbors;
    }

    Path file() {
        return file;
    }

    /** A file that cannot be read says nothing, which is the cautious answer while the database is away. */
    @Override
    public Optional<LocalRecord> load() {
        try {
            return Files.notExists(file) ? Optional.empty() : Optional.of(record(read()));
        } catch (IOException | RuntimeException e) {
            LOG.warn("Passing over {}, which is damaged or cannot be read", file);
            return Optional.empty();
        }
    }

    /** The record of an earlier release has no QoS policy. */
    private Content read() throws IOException {
        ObjectNode fields = StoredJson.MAPPER.readTree(Files.readAllBytes(file)).asObject();
        fields.putIfAbsent("qosPolicy", fields.stringNode(""));
        fields.putIfAbsent("qosPartitions", fields.arrayNode());
        return StoredJson.MAPPER.treeToValue(fields, Content.class);
    }

    @Override
    public synchronized void save(LocalRecord record) {
        if (record.equals(saved) && Files.exists(file)) {
            return;
        }
        try {
            Path directory = Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Path draft = directory.resolve(
                    file.getFileName() + "." + ProcessHandle.current().pid());
            Files.write(
                    draft, StoredJson.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(content(record)));
            force(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            force(directory);
            saved = record;
        } catch (IOException e) {
            throw new StoreException("cannot write " + file + ": choose a writable directory with --data-dir", e);
        }
    }

    static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    private static Content content(LocalRecord record) {
        return new Content(
                record.storeId(),
                record.revision(),
                record.partitionsRevision(),
                record.open(),
                record.managers().stream().sorted().map(Guid::toString).toList(),
                record.otherStores().entrySet().stream()
                        .map(peer -> entry(
                                peer.getKey(), peer.getValue(), record.awaited().contains(peer.getKey())))
                        .toList(),
                record.drains().stream()
                        .map(drain -> new DrainEntry(
                                drain.place().node().toString(), drain.place().number(), drain.forced()))
                        .toList(),
                record.qosPolicy(),
                record.qosPartitions().entrySet().stream()
                        .map(named -> new PartitionEntry(named.getKey().partition(), named.getValue()))
                        .toList());
    }

    private static PeerEntry entry(Guid port, StoreTag tag, boolean awaited) {
        return new PeerEntry(
                port.toString(),
                tag.storeId(),
                tag.partitionsRevision(),
                tag.digest(),
                tag.open(),
                tag.drained(),
                awaited);
    }

    private static LocalRecord record(Content content) {
        return new LocalRecord(
                content.storeId(),
                content.revision(),
                content.partitionsRevision(),
                content.open(),
                content.managers().stream().map(Guid::parse).collect(Collectors.toSet()),
                content.otherStores().stream()
                        .collect(Collectors.toMap(
                                peer -> Guid.parse(peer.port()),
                                peer -> new StoreTag(
                                        peer.storeId(),
                                        peer.partitionsRevision(),
                                        peer.digest(),
                                        peer.open(),
                                        peer.drained()))),
                content.otherStores().stream()
                        .filter(PeerEntry::awaited)
                        .map(peer -> Guid.parse(peer.port()))
                        .collect(Collectors.toSet()),
                content.drains().stream()
                        .map(drain -> Drain.unnamed(new PortId(Guid.parse(drain.node()), drain.port()), drain.forced()))
                        .toList(),
                content.qosPolicy(),
                content.qosPartitions().stream()
                        .collect(Collectors.toMap(named -> new PKey(named.pkey()), PartitionEntry::name)));
    }
}
