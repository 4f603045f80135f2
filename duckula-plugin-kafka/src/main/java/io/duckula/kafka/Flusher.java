package io.duckula.kafka;

import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Makes a producer send what it holds now, rather than after its {@code linger.ms}. The producer's own {@code flush} also
 * waits for the answers, so it is called on a thread apart. Records that arrive during that wait do not linger either.
 */
final class Flusher implements AutoCloseable {
    private final Semaphore requests = new Semaphore(0);
    private final Thread thread;

    Flusher(Producer<?, ?> producer, String jobName) {
        thread = new Thread(() -> serve(producer), jobName + " flusher");
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns at once. */
    void request() {
        requests.release();
    }

    private void serve(Producer<?, ?> producer) {
        try {
            while (true) {
                requests.acquire();
                requests.drainPermits();
                producer.flush();
            }
        } catch (InterruptedException | InterruptException closed) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
