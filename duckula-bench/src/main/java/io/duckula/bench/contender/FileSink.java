package io.duckula.bench.contender;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.duckula.bench.adapter.Assignment;
import io.duckula.bench.check.Replay;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of zeros, in memory if there is room, that a contender's standard output overwrites. A pipe would need a reader
 * that competes for the cores, and a growing file would charge the contender for the kernel's finding new pages.
 */
public final class FileSink implements Sink {
    private static final Path MEMORY = Path.of("/dev/shm");

    /** More than any contender needs. */
    private static final int BYTES_PER_ROW = 1_100;

    private final Path file;
    private final FileChannel channel;
    private final ByteBuffer word = ByteBuffer.allocateDirect(Long.BYTES);
    private long writtenWords;

    /** Makes room for this many rows, in the folder if not in memory. */
    public FileSink(long rows, Path folder) throws IOException {
        long size = rows * BYTES_PER_ROW;
        boolean fits = Files.isWritable(MEMORY) && Files.getFileStore(MEMORY).getUsableSpace() > 2 * size;
        file = Files.createTempFile(fits ? MEMORY : folder, "duckula-bench-", ".out");
        file.toFile().deleteOnExit();
        channel = FileChannel.open(file, READ, WRITE);
        ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 16);
        while (channel.position() < size) {
            channel.write(zeros.clear());
        }
    }

    @Override
    public Assignment.@Nullable Topic topic() {
        return null;
    }

    /** Java can only truncate a file or append to it; the shell can open it in place. */
    @Override
    public void connect(ProcessBuilder command) {
        command.command().addAll(0, List.of("/bin/sh", "-c", "exec \"$@\" 1<>\"$0\"", file.toString()));
    }

    /** Finds where the zeros begin by bisection: no format has eight zero bytes in a row. */
    @Override
    public long progress() throws IOException {
        if (wordAt(writtenWords) == 0) {
            return writtenWords;
        }
        long unwritten = channel.size() / Long.BYTES + 1;
        while (writtenWords < unwritten) {
            long middle = (writtenWords + unwritten) / 2;
            if (wordAt(middle) == 0) {
                unwritten = middle;
            } else {
                writtenWords = middle + 1;
            }
        }
        return writtenWords;
    }

    @Override
    public Duration shortestInterval() {
        return Duration.ofMillis(2);
    }

    @Override
    public void replay(Replay replay) throws IOException {
        long words = progress();
        int padding = words == 0 ? 0 : Long.numberOfTrailingZeros(wordAt(words - 1)) / Byte.SIZE;
        channel.truncate(words * Long.BYTES - padding);
        try (InputStream messages = Files.newInputStream(file)) {
            replay.addAll(messages);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
        Files.delete(file);
    }

    /** Beyond the end of the file there are zeros too. */
    private long wordAt(long index) throws IOException {
        channel.read(word.clear().putLong(0, 0), index * Long.BYTES);
        return word.getLong(0);
    }
}
