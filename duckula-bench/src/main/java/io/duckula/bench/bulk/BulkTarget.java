package io.duckula.bench.bulk;

import java.io.IOException;
import java.nio.file.Path;

/** A server that {@code shop.orders} is loaded into, by duckula and by the server's own tool. */
interface BulkTarget extends AutoCloseable {
    /** The fields of a middleware for it. */
    String middleware();

    /** The rule that sends the table there. */
    String rule();

    /** Writes what the server holds now into a file, and returns the command that loads that file. */
    ProcessBuilder export(Path file) throws IOException, InterruptedException;

    /** Removes all rows, and lets the server finish its background work. */
    void empty() throws IOException, InterruptedException;

    @Override
    void close();
}
