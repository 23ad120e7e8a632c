package dev.heddle.store;

import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The folder of the local records and of the SQLite database. Managers share its lock, and a restore holds it alone. */
public final class DataDirectory implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DataDirectory.class);
    private static final String LOCK_FILE = "heddle.lock";

    private final Path folder;
    private @Nullable FileChannel lock;

    private DataDirectory(Path folder) {
        this.folder = folder;
    }

    /** Partitions that were tried out on a simulation must not reach the hardware at the next start. */
    public static Path usual(boolean simulated) {
        return simulated ? Path.of("heddle-data", "simulated") : Path.of("heddle-data");
    }

    /**
     * A folder that cannot be locked is used all the same: a fabric needs its manager more than the lock.
     *
     * @throws StoreException while a restore has it
     */
    public static DataDirectory forManager(Path folder) {
        DataDirectory directory = new DataDirectory(folder);
        try {
            if (!directory.tryLock(true)) {
                throw new StoreException("a backup is being restored into " + folder + ": start when that has ended");
            }
        } catch (IOException | OverlappingFileLockException e) {
            LOG.debug("{} was not locked", folder, e);
        }
        return directory;
    }

    /** @throws StoreException while a manager has it */
    static DataDirectory forRestore(Path folder) throws IOException {
        DataDirectory directory = new DataDirectory(folder);
        boolean locked;
        try {
            locked = directory.tryLock(false);
        } catch (OverlappingFileLockException byThisProcess) {
            locked = false;
        }
        if (!locked) {
            throw new StoreException(folder + " is in use: stop the manager that runs on it");
        }
        return directory;
    }

    private boolean tryLock(boolean shared) throws IOException {
        Path file = Files.createDirectories(folder).resolve(LOCK_FILE);
        FileChannel channel = shared && Files.exists(file)
                ? FileChannel.open(file)
                : FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        try {
            lock = channel.tryLock(0, Long.MAX_VALUE, shared) == null ? null : channel;
        } finally {
            if (lock == null) {
                channel.close();
            }
        }
        return lock != null;
    }

    /** After a restore by root, the service's user must still be able to write. */
    void handToOwner(Stream<Path> files) throws IOException {
        PosixFileAttributes owner = Files.readAttributes(folder, PosixFileAttributes.class);
        for (Path file :
                Stream.concat(files, Stream.of(folder.resolve(LOCK_FILE))).toList()) {
            PosixFileAttributeView view =
                    Files.getFileAttributeView(file, PosixFileAttributeView.class, LinkOption.NOFOLLOW_LINKS);
            if (Files.exists(file)
                    && view.getOwner().getName().equals("root")
                    && !view.getOwner().equals(owner.owner())) {
                view.setOwner(owner.owner());
                view.setGroup(owner.group());
            }
        }
    }

    @Override
    public void close() {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException e) {
            LOG.debug("The lock of {} was not released", folder, e);
        }
    }
}
