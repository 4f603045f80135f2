package io.duckula.common;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** A new file that only its owner can read, and that takes another's place whole or not at all. Closing it deletes what was not published. */
public record DraftFile(Path path, Path target) implements AutoCloseable {
    /** The target's folder must exist. */
    public static DraftFile of(Path target) throws IOException {
        return new DraftFile(Files.createTempFile(target.toAbsolutePath().getParent(), ".duckula", ".tmp"), target);
    }

    /** The content reaches the disk first, so that a loss of power cannot leave an empty file in the place of a good one. */
    public void publish() throws IOException {
        try (RandomAccessFile content = new RandomAccessFile(path.toFile(), "rw")) {
            content.getFD().sync();
        }
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
    }
}
