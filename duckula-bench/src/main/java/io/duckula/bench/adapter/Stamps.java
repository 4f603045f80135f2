package io.duckula.bench.adapter;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * When each row arrived, in memory that a contender shares with the benchmark, so that a stamp costs no system call. The
 * times are {@link System#nanoTime}, which OpenJDK takes from one monotonic clock for all processes of a machine.
 */
public final class Stamps {
    private final LongBuffer times;

    Stamps(Assignment assignment) {
        this(assignment.folder(), assignment.rows());
    }

    public Stamps(Path folder, long rows) {
        try (FileChannel file = FileChannel.open(folder.resolve("stamps"), CREATE, READ, WRITE)) {
            times = file.map(FileChannel.MapMode.READ_WRITE, 0, rows * Long.BYTES)
                    .asLongBuffer();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stamps the next row. One thread at a time may call it. */
    public void stamp() {
        times.put(System.nanoTime());
    }

    public boolean hasArrived(int row) {
        return times.get(row) != 0;
    }

    public long arrival(int row) {
        return times.get(row);
    }
}
