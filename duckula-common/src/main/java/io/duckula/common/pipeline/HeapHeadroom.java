package io.duckula.common.pipeline;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Keeps rows that take a large part of the heap from exhausting it. */
final class HeapHeadroom {
    /** Smaller messages are not looked at. */
    static final long LARGE_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final Code NO_ROOM = Code.of("message-too-large");

    private static final int ATTEMPTS = 20;
    private static final Duration PAUSE = Duration.ofMillis(50);

    private HeapHeadroom() {}

    /** Refuses messages that the heap could not hold once more, since a target's client copies what it sends. */
    static void require(Change change, long bytes) {
        if (bytes > LARGE_BYTES && !await(bytes)) {
            throw new FatalException(
                    NO_ROOM,
                    "A change of " + change.table().qualifiedName() + " makes a message of " + (bytes >> 20)
                            + " MB, which is too large for this heap.",
                    "Double the job's resources.memory, or run with DUCKULA_JAVA_OPTS=-Xmx"
                            + (Runtime.getRuntime().maxMemory() >> 19) + "m or more.");
        }
    }

    /**
     * Whether this much fits in the heap, now or within moments. A client lets go of what it has sent only after it has reported
     * it, and only after a collection does the heap tell how much of it is in use.
     */
    static boolean await(long bytes) {
        for (int attempt = 0; attempt < ATTEMPTS && !fits(bytes); attempt++) {
            LockSupport.parkNanos(attempt == 0 ? 0 : PAUSE.toNanos());
            System.gc();
        }
        return fits(bytes);
    }

    /** A tenth of the heap is left for all else. */
    private static boolean fits(long bytes) {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() + bytes <= runtime.maxMemory() / 10 * 9;
    }
}
