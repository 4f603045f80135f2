package io.duckula.bench.adapter;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/** Takes a contender's finished messages, the same way for each, and tells the benchmark when the last row has gone out. */
final class Outlet {
    private final Assignment assignment;
    private final Destination destination;
    private final @Nullable Stamps stamps;
    private long delivered;

    /** {@code text} says whether messages are lines of text. */
    Outlet(Assignment assignment, boolean text) {
        Assignment.Topic topic = assignment.topic();
        this.assignment = assignment;
        this.destination = topic == null ? new StandardOutput(text) : KafkaDestination.forThroughput(topic);
        this.stamps = assignment.isLive() ? new Stamps(assignment) : null;
    }

    /** Takes a message that holds this many rows. One thread at a time may call it. */
    void deliver(byte @Nullable [] key, byte[] value, int rows) {
        for (int row = 0; stamps != null && row < rows; row++) {
            stamps.stamp();
        }
        try {
            destination.write(key, value);
            delivered += rows;
            if (delivered >= assignment.rows()) {
                destination.flush();
                Files.write(assignment.doneMarker(), new byte[0]);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Keeps the process alive, so that its CPU time can be read, until the benchmark stops it or has itself ended. */
    static void awaitDismissal() throws IOException {
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }
}
