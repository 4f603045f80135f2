package io.duckula.sandbox;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Folders that are filled once and then only read, shared by all of a user's processes. An entry counts only once its
 * marker is written, so one that was interrupted is filled afresh. Entries are filled in place, because conda packages
 * do not survive a move.
 */
final class Cache {
    private static final Logger LOG = LoggerFactory.getLogger(Cache.class);

    /** Raise it when an entry's content changes under the same name. */
    private static final String FORMAT = "v1";

    // A file lock is held for the whole JVM, so threads need a lock of their own.
    private static final Map<Path, Object> THREAD_LOCKS = new ConcurrentHashMap<>();

    /** Creates the given folder and its content. It may use the workspace for tools and scratch files. */
    interface Filler {
        void fill(Path folder, Workspace workspace) throws IOException;
    }

    private final Path root;

    Cache(Path root) {
        this.root = root.toAbsolutePath().normalize().resolve(FORMAT);
    }

    /** {@code DUCKULA_SANDBOX_CACHE}, else {@code duckula} in the user's cache folder. */
    static Cache ofUser() {
        Path home = variable("HOME").orElseGet(() -> Path.of(System.getProperty("user.home")));
        Path caches = variable("XDG_CACHE_HOME").orElse(home.resolve(".cache"));
        return new Cache(variable("DUCKULA_SANDBOX_CACHE").orElse(caches.resolve("duckula")));
    }

    /** The entry's folder, filled first if need be. Waits for another thread or process that is filling it. */
    Path get(String name, Filler filler) {
        Path folder = root.resolve(name);
        if (isComplete(folder)) {
            return folder;
        }
        LOG.info("Preparing {} in {}. This happens once, and may take a few minutes.", name, root);
        try {
            Files.createDirectories(root);
            synchronized (THREAD_LOCKS.computeIfAbsent(folder, unused -> new Object())) {
                fillUnderFileLock(name, folder, filler);
            }
            return folder;
        } catch (IOException e) {
            throw new ServerUnavailableException(
                    "Cannot fill the cache folder " + folder + ": " + e + ".",
                    "Free some space there, or set DUCKULA_SANDBOX_CACHE to a folder that you can write to.");
        }
    }

    private void fillUnderFileLock(String name, Path folder, Filler filler) throws IOException {
        Path lockFile = root.resolve(name + ".lock");
        try (FileChannel channel = FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock unused = channel.lock()) {
            if (isComplete(folder)) {
                return;
            }
            Folders.delete(folder);
            try (Workspace workspace = Workspace.create("fetch")) {
                filler.fill(folder, workspace);
            }
            Files.createFile(marker(folder));
        }
    }

    private static boolean isComplete(Path folder) {
        return Files.exists(marker(folder));
    }

    private static Path marker(Path folder) {
        return folder.resolve(".complete");
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }
}
