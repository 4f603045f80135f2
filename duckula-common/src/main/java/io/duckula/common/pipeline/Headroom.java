package io.duckula.common.pipeline;

import io.duckula.plugin.Code;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.change.Change;
import io.duckula.plugin.serializer.Message;
import java.util.List;

/** Keeps from the receiver a message that the heap could not hold once more, since a target's client copies what it sends. */
final class Headroom {
    /** Smaller messages are not looked at. */
    static final long LARGE_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private static final Code NO_ROOM = Code.of("message-too-large");

    private Headroom() {}

    static void require(Change change, List<Message> messages) {
        long bytes = messages.stream()
                .map(Message::value)
                .mapToLong(value -> value == null ? 0 : value.length)
                .sum();
        if (bytes <= LARGE_BYTES || fits(bytes)) {
            return;
        }
        // Only after a collection does the heap tell how much of it is in use.
        System.gc();
        if (!fits(bytes)) {
            throw new FatalException(
                    NO_ROOM,
                    "A change of " + change.table().qualifiedName() + " makes a message of " + (bytes >> 20)
                            + " MB, which is too large for this heap.",
                    "Double the job's resources.memory, or run with DUCKULA_JAVA_OPTS=-Xmx"
                            + (Runtime.getRuntime().maxMemory() >> 19) + "m or more.");
        }
    }

    /** A sixteenth of the heap is left for all else. */
    private static boolean fits(long bytes) {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory() + bytes <= runtime.maxMemory() / 16 * 15;
    }
}
