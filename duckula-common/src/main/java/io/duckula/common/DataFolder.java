package io.duckula.common;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the data folder, which holds keys, rows and logs, to its owner. What belongs to others is left as it is. */
public final class DataFolder {
    /** All that duckula keeps directly in the folder. Anything else there is the user's. */
    private static final List<String> ENTRIES = List.of(
            "conf",
            "first-password",
            "helm",
            "jmx.password",
            "logs",
            "plugins",
            "replays",
            "run",
            "secret.key",
            "tmp",
            "zookeeper");

    private static final Set<PosixFilePermission> OWNER = PosixFilePermissions.fromString("rwx------");
    private static final int STICKY = 1 << 9;

    private final UserPrincipal user;

    private DataFolder(UserPrincipal user) {
        this.user = user;
    }

    /** Makes the folder if need be, and takes all rights from group and others. It never fails: some commands need no folder. */
    public static void protect(Installation installation) {
        try {
            Path data = Files.createDirectories(installation.data()).toRealPath();
            // The JVM cannot name a user without a passwd entry, but a new file shows who it is.
            Path probe = Files.createTempFile(data, ".owner", ".tmp");
            DataFolder folder = new DataFolder(Files.getOwner(probe));
            Files.delete(probe);
            if (!folder.isShared(data, installation.home())) {
                folder.restrict(data);
            }
            for (String entry : ENTRIES) {
                folder.restrictTree(data.resolve(entry));
            }
        } catch (IOException | UnsupportedOperationException notWritableOrNotPosix) {
            return;
        }
    }

    /** Others need to enter a folder such as /tmp, one that holds files of theirs, and one that holds the program. */
    private boolean isShared(Path data, Path home) throws IOException {
        if (((int) Files.getAttribute(data, "unix:mode") & STICKY) != 0 || home.startsWith(data)) {
            return true;
        }
        try (Stream<Path> entries = Files.list(data)) {
            return entries.filter(
                            entry -> !ENTRIES.contains(entry.getFileName().toString()) && !entry.endsWith("lost+found"))
                    .anyMatch(this::isAnothers);
        }
    }

    private boolean isAnothers(Path file) {
        try {
            return !Files.getOwner(file, LinkOption.NOFOLLOW_LINKS).equals(user);
        } catch (IOException gone) {
            return false;
        }
    }

    private void restrictTree(Path top) throws IOException {
        Files.walkFileTree(top, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes unused) {
                return restrict(folder) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes unused) {
                restrict(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException absentOrAnothers) {
                return FileVisitResult.CONTINUE;
            }
        });
    }

    /** Whether the file is now this user's alone. A link is never followed. */
    private boolean restrict(Path file) {
        try {
            PosixFileAttributes now = Files.readAttributes(file, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (now.isSymbolicLink() || !now.owner().equals(user)) {
                return false;
            }
            Set<PosixFilePermission> rights = new HashSet<>(now.permissions());
            if (rights.retainAll(OWNER)) {
                Files.setPosixFilePermissions(file, rights);
            }
            return true;
        } catch (IOException goneOrMountedReadOnly) {
            return false;
        }
    }
}
