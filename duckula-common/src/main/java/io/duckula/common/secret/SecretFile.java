package io.duckula.common.secret;

import io.duckula.common.DraftFile;
import io.duckula.common.MachineCodes;
import io.duckula.plugin.FatalException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** A file with a generated secret, which only its owner can read. */
public final class SecretFile {
    private SecretFile() {}

    /**
     * Writes the line unless the file exists. A link publishes the file whole and never replaces one, so processes that
     * race end up with the same secret.
     *
     * @param cure what to do if the file cannot be written
     */
    public static void createIfAbsent(Path file, String line, String cure) {
        try {
            if (Files.notExists(file)) {
                create(file, line);
            }
        } catch (IOException e) {
            throw new FatalException(MachineCodes.DATA_FOLDER, "Cannot create " + file + " (" + e + ").", cure, e);
        }
    }

    /** Moves the other file into this one's place, unless another process has done so. */
    static void replace(Path file, Path other) {
        try {
            Files.move(other, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (Files.exists(other)) {
                throw new FatalException(
                        MachineCodes.DATA_FOLDER,
                        "Cannot replace " + file + " (" + e + ").",
                        "Move " + other + " there.",
                        e);
            }
        }
    }

    private static void create(Path file, String line) throws IOException {
        Files.createDirectories(file.getParent());
        try (DraftFile draft = DraftFile.of(file)) {
            Files.writeString(draft.path(), line + "\n", StandardOpenOption.SYNC);
            try {
                Files.createLink(file, draft.path());
            } catch (IOException | UnsupportedOperationException e) {
                if (!(e instanceof FileAlreadyExistsException)) {
                    // Some mounted volumes have no links.
                    Files.move(draft.path(), file);
                }
            }
        }
    }
}
