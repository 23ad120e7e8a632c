package dev.heddle.store;

import dev.heddle.format.FormatException;
import dev.heddle.format.KeyFiles;
import dev.heddle.manager.mkey.NeighborMemory;
import dev.heddle.model.topology.PortAddress;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A {@link NeighborMemory} in the data directory, in the format of OpenSM's {@code neighbors}. */
record NeighborFile(Path file) implements NeighborMemory.Store {
    private static final Logger LOG = LoggerFactory.getLogger(NeighborFile.class);

    @Override
    public Map<PortAddress, PortAddress> load() {
        try {
            return Files.exists(file) ? KeyFiles.readNeighbors(file) : Map.of();
        } catch (FormatException e) {
            LOG.warn("Passing over {}", e.getMessage());
            return Map.of();
        }
    }

    @Override
    public void save(Map<PortAddress, PortAddress> neighbors) {
        try {
            Path directory = Files.createDirectories(Objects.requireNonNull(file.getParent()));
            Path draft = directory.resolve(
                    file.getFileName() + "." + ProcessHandle.current().pid());
            try (Writer out = Files.newBufferedWriter(draft)) {
                KeyFiles.writeNeighbors(neighbors, out);
            }
            LocalRecordFile.force(draft);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            LocalRecordFile.force(directory);
        } catch (IOException e) {
            throw new StoreException("cannot write " + file + ": choose a writable directory with --data-dir", e);
        }
    }
}
