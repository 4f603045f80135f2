package io.duckula.faults;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Waiting, in threads that run side by side. */
final class Waits {
    /** For whatever must happen in the end, however slow the machine. */
    static final Duration PATIENCE = Duration.ofMinutes(4);

    private Waits() {}

    /** Lets time pass where the time itself matters, as with the length of an outage. */
    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Whether the condition came true in time. */
    static boolean within(Duration limit, BooleanSupplier condition) {
        long end = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - end > 0) {
                return false;
            }
            pause(200);
        }
        return true;
    }

    static void until(String what, BooleanSupplier condition) {
        if (!within(PATIENCE, condition)) {
            throw new AssertionError("Waited in vain until " + what + ".");
        }
    }

    static CompletableFuture<Void> inBackground(String name, Runnable work) {
        return CompletableFuture.runAsync(work, task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            thread.start();
        });
    }

    /** Returns when all have ended, and throws if one has failed. */
    static void together(String name, List<Runnable> works) {
        CompletableFuture.allOf(
                        works.stream().map(work -> inBackground(name, work)).toArray(CompletableFuture[]::new))
                .join();
    }
}
