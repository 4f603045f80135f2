package io.duckula.engine.backup;

import io.duckula.common.DraftFile;
import io.duckula.common.JobCodes;
import io.duckula.common.MachineCodes;
import io.duckula.common.spec.Kind;
import io.duckula.common.spec.SpecKey;
import io.duckula.common.spec.SpecStore;
import io.duckula.common.zk.NodeTree;
import io.duckula.common.zk.ZooKeeperPaths;
import io.duckula.common.zk.ZooKeeperSession;
import io.duckula.engine.config.EngineContext;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.InvalidInputException;
import io.duckula.plugin.RetriableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.curator.utils.ZKPaths;

/** Writes all that an installation keeps in ZooKeeper into one file, while its jobs run. Secrets stay encrypted, and the key is left out. */
public final class Backup {
    /** What lies under the root and is restored. The rest belongs to running processes, or to the root's login. */
    static final List<String> TOP = List.of("jobs", "instances", "indexes", "hash-key", "console", "fleet", "specs");

    private static final int ATTEMPTS = 20;

    private final EngineContext engine;
    private final ZooKeeperSession session;
    private final ZooKeeperPaths layout;

    public Backup(EngineContext engine) {
        this.engine = engine;
        this.session = engine.session();
        this.layout = session.layout();
    }

    /** Replaces the file only once the new one is whole, and returns the number of specs. Only its owner can read it. */
    public int writeTo(Path file) {
        if (Files.isDirectory(file)) {
            throw new InvalidInputException(
                    file + " is a folder.", "Name a file, such as " + file.resolve("duckula.backup") + ".");
        }
        try (DraftFile draft = DraftFile.of(file)) {
            int specs = writeConsistently(draft.path());
            draft.publish();
            return specs;
        } catch (IOException e) {
            throw new FatalException(
                    MachineCodes.DISK,
                    "Cannot write the backup " + file + " (" + e + ").",
                    "Name a file in a folder that exists, may be written and has room.",
                    e);
        }
    }

    private int writeConsistently(Path file) throws IOException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            SpecStore.Snapshot specs = engine.specs().snapshot();
            // It would replace the last good backup just when that is needed.
            if (specs.documents().isEmpty()) {
                throw new InvalidInputException(
                        "There is no spec under " + session.settings() + ", so no backup was written.",
                        "Check ZooKeeper's address and root.");
            }
            BackupFile.write(
                    file,
                    out -> readAll(
                            specs.documents().keySet(),
                            (path, data) -> out.accept(
                                    path.substring(
                                            ZKPaths.makePath(layout.root(), "x").length() - 1),
                                    data)));
            if (engine.specs().version() == specs.version()) {
                return specs.documents().size();
            }
        }
        throw new RetriableException(
                JobCodes.BUSY,
                "The specs changed during each of " + ATTEMPTS + " attempts at a backup.",
                "Try again once they rest.");
    }

    /** A task hands its requests on to consumers, and raises its instance's versions, before it forgets them. So tasks are read first. */
    private void readAll(Set<SpecKey> specs, BiConsumer<String, byte[]> out) {
        specs.stream()
                .filter(key -> key.kind().isJob())
                .sorted(Comparator.comparing(key -> key.kind() != Kind.TASK))
                .forEach(job -> engine.job(job).backUp().forEach(out));
        for (String top : TOP.subList(1, TOP.size())) {
            NodeTree.read(session, ZKPaths.makePath(layout.root(), top), layout.fleet("leader")::equals)
                    .forEach(node -> out.accept(node.path(), node.data()));
        }
    }
}
